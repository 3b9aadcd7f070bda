"""What `ipm run` does to launchers' options, where no such launcher can run here."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ipm.launch.preload import assignments, preloaded

LIBRARY = Path("/opt/lib/libipm.so")
NAMES = "IPM_RUN_ID,LD_PRELOAD"


def rewritten(command, **environment):
    words, environment = preloaded(command.split(), {"IPM_RUN_ID": "1", **environment}, LIBRARY)
    return " ".join(words), environment


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("srun -n 4 true", None),
        ("srun --export=ALL,A=1 true", None),
        ("srun true --export=csv", None),
        ("true --export=NONE", None),
        ("srun -p test --export=NONE true", f"srun -p test --export={NAMES} true"),
        ("/usr/bin/srun --export PATH true", f"/usr/bin/srun --export PATH,{NAMES} true"),
        ("srun --export=all,LD_PRELOAD=a.so true", f"srun --export=all,LD_PRELOAD=a.so:{LIBRARY} true"),
        ("srun --export=LD_PRELOAD=a.so true", f"srun --export=LD_PRELOAD=a.so:{LIBRARY},IPM_RUN_ID true"),
        ("mpiexec -genvlist PATH true", f"mpiexec -genvlist PATH,{NAMES} true"),
        ("mpiexec -env LD_PRELOAD a.so true", f"mpiexec -env LD_PRELOAD a.so:{LIBRARY} true"),
        ("mpiexec env LD_PRELOAD=a.so true", f"mpiexec env LD_PRELOAD=a.so:{LIBRARY} true"),
    ],
)
def test_options(command, expected):
    assert rewritten(command)[0] == (expected or command)


def test_a_batch_script_that_exports_nothing():
    assert rewritten("sh job.sh", SLURM_EXPORT_ENV="NONE")[1]["SLURM_EXPORT_ENV"] == NAMES


def test_another_copy_of_the_library_gives_way():
    assert rewritten("true", LD_PRELOAD="/site/libipm.so a.so:b.so")[1]["LD_PRELOAD"] == f"a.so:b.so:{LIBRARY}"


def test_darshan_stays_behind():
    _, environment = rewritten("true", LD_PRELOAD="a.so /site/libdarshan.so.0 b.so")
    assert environment["LD_PRELOAD"] == f"a.so:{LIBRARY}:/site/libdarshan.so.0:b.so"


def test_a_library_in_a_folder_with_a_space():
    _, environment = preloaded(["true"], {"LD_LIBRARY_PATH": "/a"}, Path("/my tools/libipm.so"))
    assert (environment["LD_PRELOAD"], environment["LD_LIBRARY_PATH"]) == ("libipm.so", "/a:/my tools")


def test_settings_in_the_command():
    words = ["mpiexec", "-genv", "IPM_LOG", "terse", "-x", "IPM_SPOOL", "env", "IPM_LOGDIR=a=b", "./app"]
    assert assignments(words) == {"IPM_LOG": "terse", "IPM_LOGDIR": "a=b"}


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.text(st.characters(exclude_characters="\0", exclude_categories=["Cs"]), max_size=12), max_size=6))
def test_the_programs_arguments_pass_unchanged(arguments):
    words = ["srun", "-n", "2", "true", *arguments]
    assert preloaded(words, {}, LIBRARY)[0] == words
