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
        ("srun --export=A a : -n2 --expo B b", f"srun --export=A,{NAMES} a : -n2 --expo B,{NAMES} b"),
        ("srun -A true --prolog /bin/true --exp=nil a", f"srun -A true --prolog /bin/true --exp={NAMES} a"),
        ("srun -n4 only-on-the-nodes --export=csv", None),
        ("srun --exclusive only-on-the-nodes --export=csv", None),
        ("salloc -N 2 srun -l --export=NONE a", f"salloc -N 2 srun -l --export={NAMES} a"),
        ("env SRUN_EXPORT_ENV=A srun a", f"env SRUN_EXPORT_ENV=A,{NAMES} srun a"),
        ("env IPM_LOG=terse srun --export=A a", "env IPM_LOG=terse srun --export=A,IPM_RUN_ID,IPM_LOG,LD_PRELOAD a"),
        ("mpiexec -l ./app -envnone -genvlist A --app file", None),
        ("mpiexec -genv A 1 a : -envnone b", f"mpiexec -genv A 1 a : -envlist {NAMES} b"),
        ("mpiexec -genvexcl A,LD_PRELOAD -envexcl IPM_RUN_ID a", "mpiexec -genvexcl A a"),
        ("mpiexec -E LD_PRELOAD a.so a", f"mpiexec -E LD_PRELOAD a.so:{LIBRARY} a"),
        ("mpiexec --unset-env LD_PRELOAD --unset-env A a", "mpiexec --unset-env A a"),
        (
            "mpiexec --pmixmca pmdl_ompi_include_envars A --pmixmca pmdl_ompi_exclude_envars LD_*,B a",
            f"mpiexec --pmixmca pmdl_ompi_include_envars A,{NAMES} --pmixmca pmdl_ompi_exclude_envars B a",
        ),
        ("site-launcher -n 2 -genvnone a", f"site-launcher -n 2 -genvlist {NAMES} a"),
        ("flux run -n4 a --env-remove=*", None),
        ("flux run -N 2 --env-remove=* a", "flux run -N 2 --env-remove=* --env=IPM_RUN_ID --env=LD_PRELOAD a"),
        (
            "flux run --env=LD_PRELOAD=a.so a",
            f"flux run --env=LD_PRELOAD=a.so:{LIBRARY} --env=IPM_RUN_ID --env=LD_PRELOAD a",
        ),
    ],
)
def test_options(command, expected):
    assert rewritten(command)[0] == (expected or command)


@pytest.mark.parametrize(
    ("name", "given", "expected"),
    [
        ("SLURM_EXPORT_ENV", "NONE", NAMES),
        ("SRUN_EXPORT_ENV", "PATH", f"PATH,{NAMES}"),
        ("SRUN_EXPORT_ENV", "ALL", "ALL"),
        ("PSI_EXPORTS", "PATH", f"PATH,{NAMES}"),
        ("OMPI_MCA_mca_base_env_list", "LD_PRELOAD=a.so;A", f"LD_PRELOAD=a.so:{LIBRARY};A;IPM_RUN_ID"),
        ("PMIX_MCA_pmdl_ompi_exclude_envars", "LD_*", "none"),
    ],
)
def test_variables_reach_a_launcher_in_a_script(name, given, expected):
    assert rewritten("sh job.sh", **{name: given})[1][name] == expected


def test_a_shells_command_is_not_taken_for_an_assignment():
    words = ["sh", "-ec", "LD_PRELOAD=a.so ./app 1"]
    assert preloaded(words, {}, LIBRARY)[0] == words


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
    assert assignments(["srun", "--export=ALL,IPM_LOG=none,A=1", "./app"]) == {"IPM_LOG": "none"}


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.text(st.characters(exclude_characters="\0", exclude_categories=["Cs"]), max_size=12), max_size=6))
def test_the_programs_arguments_pass_unchanged(arguments):
    words = ["srun", "-n", "2", "true", *arguments]
    assert preloaded(words, {}, LIBRARY)[0] == words
