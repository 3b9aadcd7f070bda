"""How a file call goes about its work. The standards fix these names, and no profile states as much."""

import re

import numpy as np

from ipm.model.columns import Mask
from ipm.model.parts import IO
from ipm.model.profile import Profile

FORMATTED = re.compile(r"v?[fd]?w?(printf|scanf)")
BUFFERED = re.compile(r"f(read|write)|v?f?w?(printf|scanf)|f?(get|put)(w?[cs]|w?char|w|line|delim)")
POSITIONED = re.compile(r"p(read|write)\w*|MPI_File_i?(read|write)_at")
COLLECTIVE = re.compile(r"MPI_File_(open|close|sync|set_(view|size)|(read|write)\w*_(all|ordered)\w*)")
SEEKS = re.compile(r"[lf]seek\w*|fsetpos|MPI_File_seek\w*")
VIEWS = re.compile(r"MPI_File_[gs]et_\w+")
FLUSHES = re.compile(r"fflush")
SYNCS = re.compile(r"f(data)?sync|syncfs|sync_file_range|fflush|MPI_File_sync")


def rows_that_are(profile: Profile, manner: re.Pattern[str]) -> Mask:
    return np.asarray(profile.rows_of(lambda call: call.part == IO and bool(manner.fullmatch(call.name))))
