"""A Python job's name, and `import ipm` under `ipm run`."""

import os
import sys

import pytest
from ipm.readers import read_with_progress
from job_facts import flops, mpi_calls, tasks
from mpi_jobs import BUILD, IPM, LIBRARY, MPIS, launcher, only_profile, run

PYTHON = "/usr/bin/python3"
PLAIN = "import ctypes; mpi = ctypes.CDLL('libmpich.so.12'); mpi.MPI_Init(None, None); mpi.MPI_Finalize()\n"
REGIONS = """
import os, sys, ipm
from job import barrier, finalize, here
with ipm.region("solve"):
    barrier(here())
    ipm.add_flops(7)
print(os.environ["PYTHONPATH"], sys.customised, {"numpy", "lxml"} & set(sys.modules))
finalize()
"""


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("./run.py -m other", "run.py"),
        ("-uB -W ignore -Xutf8 --check-hash-based-pycs never -- run.py", "run.py"),
        ("-Bm package.main x.py", "package.main"),
        ("-mrun", "run"),
        ("package/", "package"),
        ("-m mpi4py -rc threads=False --rc=errors=fatal run.py", "run.py"),
        ("-m mpi4py.futures -m package", "package"),
        ("-m mpi4py -c pass x.py", None),
        ("-c __import__('run') x.py", None),
    ],
)
def test_the_job_is_named_after_its_script(words, name, tmp_path):
    for file in ("run.py", "package/main.py", "package/__main__.py", "mpi4py/__main__.py", "mpi4py/futures.py"):
        (tmp_path / file).parent.mkdir(exist_ok=True)
        (tmp_path / file).write_text(PLAIN)
    (tmp_path / "mpi4py" / "__init__.py").touch()
    job = run([PYTHON, *words.split()], tmp_path, {**os.environ, "LD_PRELOAD": str(LIBRARY)})
    assert job.returncode == 0, job.stderr
    assert f".{name or 'python3'}." in only_profile(tmp_path).name
    assert read_with_progress(only_profile(tmp_path)).job.name == (name or os.path.realpath(PYTHON).split("/")[-1])


@pytest.mark.parametrize("mpi", MPIS)
def test_regions_need_no_installation(mpi, tmp_path):
    """The job sets its own PYTHONPATH, and has a sitecustomize and a folder of profiles that is named ipm."""
    (own := tmp_path / "own").mkdir()
    (own / "sitecustomize.py").write_text("import sys; sys.customised = True")
    (tmp_path / "regions.py").write_text(REGIONS)
    path = f"{own}:{os.path.dirname(__file__)}/programs"  # noqa: PTH120
    library = {"mpich": "libmpich.so.12", "openmpi": "libmpi.so.40"}[mpi]
    shell = ["sh", "-c", f"PYTHONPATH={path} exec {PYTHON} -B regions.py {library}"]
    job = run([IPM, "run", "-o", "ipm", "--", *launcher(1, mpi), *shell], tmp_path)
    assert job.stdout.splitlines()[0] == f"{path}:{BUILD}/lib/ipm-python True set()", job.stderr
    task = tasks(only_profile(tmp_path))[0]
    assert (mpi_calls(task, "solve"), flops(task, "solve")) == ({"MPI_Barrier": (1, 0)}, 7)
    (page,) = (tmp_path / "ipm").glob("*.html")
    assert "regions.py" in page.read_text().partition("<title>")[2].partition("</title>")[0]


def test_an_installed_package_comes_first(tmp_path):
    script = "import ipm; from ipm.api import load; print(ipm.load is load, 'ipm-python' in ipm.__file__)"
    assert run([IPM, "run", "--", sys.executable, "-c", script], tmp_path).stdout == "True False\n"


def test_a_bare_preload_leaves_the_search_path_alone(tmp_path):
    script = "import os; print(os.environ.get('PYTHONPATH'))"
    assert run([PYTHON, "-c", script], tmp_path, {"LD_PRELOAD": str(LIBRARY)}).stdout == "None\n"
