"""Usage: python -m wrappers_gen TEMPLATE [PREPROCESSED_MPI_H] > OUTPUT"""

import sys
from pathlib import Path

from wrappers_gen.render import render

template, *header = sys.argv[1:]
sys.stdout.write(render(template, Path(header[0]).read_text(errors="replace") if header else ""))
