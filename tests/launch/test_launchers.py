"""Under `ipm run`, a real launcher gives a rank on another node the library, and nothing else changes."""

import os
import re

import pytest
from mpi_jobs import IPM, PRELOAD, run
from platforms.test_other_mpis import environment_of, installed_mpi
from two_hosts import remote_launcher

SHOW = '#!/bin/sh\necho "rank A=$A B=$B preload=$LD_PRELOAD run=${IPM_RUN_ID:+yes}"\n'
SSH = '#!/bin/sh\nwhile [ "${1#-}" != "$1" ]; do shift; done\nshift\nexec env -i PATH="$PATH" sh -c "$*"\n'
APP = "-n 1 ./show"
# The options, the variables, and the files.
HYDRA = {
    "joined list": (f"-genvlist=A {APP}", {}, {}),
    "joined preload": (f"--genv=LD_PRELOAD=libm.so.6 {APP}", {}, {}),
    "per executable": (f"-envlist A {APP} : -envnone {APP} : -env LD_PRELOAD libm.so.6 {APP}", {}, {}),
    "config file": ("-configfile f", {}, {"f": f"-envnone {APP} # one\n-env LD_PRELOAD libm.so.6 {APP}\n"}),
    "variable": (APP, {"HYDRA_ENV": "none"}, {}),
    "variable and options": (f"-genvlist A -genv LD_PRELOAD libm.so.6 {APP}", {"HYDRA_ENV": "none"}, {}),
    "variable and config file": ("-configfile f", {"HYDRA_ENV": "none"}, {"f": f"# two\n\n{APP}\n{APP}\n"}),
    "named default file": (APP, {"HYDRA_CONFIG_FILE": "f"}, {"f": "-genvlist A\n"}),
    "default files": (APP, {}, {".mpiexec.hydra.conf": "-genvnone\n", ".mpiexec.conf": "-genvlist A\n"}),
}
INTEL = {
    "excluded": (f"-genvexcl LD_PRELOAD,B {APP}", {}, {}),
    "quoted": ("-configfile f", {}, {"f": f'-env A "x y" -env LD_PRELOAD "libm.so.6" {APP}\n'}),
    "file in this folder": (APP, {}, {"mpiexec.conf": "-genvnone\n"}),
}
LIST = "mca_base_env_list"
OPEN_MPI = {
    "app file": ("--app f", {}, {"f": f"--host node-a -x A {APP}\n--host node-b -x LD_PRELOAD=libm.so.6 {APP}\n"}),
    "tuned -x": (f"--tune f {APP}", {}, {"f": "-x A -x LD_PRELOAD=libm.so.6\n"}),
    "tuned list": (f"--tune f {APP}", {}, {"f": f"--mca {LIST} A\n"}),
    "delimiter": (f"--mca {LIST}_delimiter , --mca {LIST} A,LD_PRELOAD=libm.so.6 {APP}", {}, {}),
    "parameter file": (APP, {"OMPI_MCA_mca_base_param_files": "f"}, {"f": f"{LIST} = A\n"}),
}


def write_script(path, text):
    path.write_text(text)
    path.chmod(0o755)


def check_ranks(launcher, case, folder, environment=os.environ):
    options, variables, files = case
    write_script(folder / "show", SHOW)
    for name, text in files.items():
        (folder / name).write_text(text)
    environment = {**environment, "HOME": str(folder), "A": "1", "B": "2", **variables}
    command = [*launcher, *options.split()]
    bare, profiled = (run([*words, *command], folder, environment) for words in ([], [IPM, "run", "--"]))
    assert (bare.returncode, profiled.returncode) == (0, 0), bare.stderr + profiled.stderr
    expected = re.sub(r"(\S*) run=$", rf"\1:{PRELOAD} run=yes", bare.stdout, flags=re.M).replace("=:", "=")
    assert "rank" in expected
    assert sorted(profiled.stdout.splitlines()) == sorted(expected.splitlines())
    assert all((folder / name).read_text() == text for name, text in files.items())


def over_ssh(mpiexec, folder):
    """The other node is this one, behind a stand-in that passes no environment."""
    write_script(folder / "ssh", SSH)
    ssh = ["-launcher", "ssh", "-launcher-exec", folder / "ssh"]
    return [mpiexec, *ssh, "-localhost", "127.0.0.1", "-hosts", "127.0.0.2"]


@pytest.mark.parametrize("case", HYDRA)
def test_hydra(case, tmp_path):
    check_ranks(over_ssh("mpiexec.mpich", tmp_path), HYDRA[case], tmp_path)


def test_hydra_env_and_a_script(tmp_path):
    (tmp_path / "job.sh").write_text(" ".join([*map(str, over_ssh("mpiexec.mpich", tmp_path)), "-genvlist A", APP]))
    check_ranks(["sh", "job.sh"], ("", {"HYDRA_ENV": "none"}, {}), tmp_path)


def test_hydra_env_and_a_setting_that_no_file_can_hold(tmp_path):
    write_script(tmp_path / "show", '#!/bin/sh\necho "$IPM_LOGDIR"\n')
    command = [IPM, "run", "-o", "a b", "--", *over_ssh("mpiexec.mpich", tmp_path), *APP.split()]
    assert run(command, tmp_path, {**os.environ, "HYDRA_ENV": "none"}).stdout == f"{tmp_path}/a b\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "case"), [*(("mpich5", case) for case in HYDRA), *(("impi", case) for case in HYDRA | INTEL)]
)
def test_newer_hydras(name, case, tmp_path):
    prefix = installed_mpi(name)
    check_ranks(over_ssh(prefix / "bin/mpiexec", tmp_path), (HYDRA | INTEL)[case], tmp_path, environment_of(prefix))


@pytest.mark.parametrize("case", OPEN_MPI)
def test_open_mpi(case, tmp_path):
    launcher = remote_launcher(tmp_path, "openmpi")
    rsh = tmp_path / "rsh-stand-in"
    rsh.write_text(rsh.read_text().replace("exec unshare", 'exec env -i PATH="$PATH" HOME="$HOME" unshare'))
    check_ranks([*launcher, *([] if case == "app file" else ["--host", "node-a"])], OPEN_MPI[case], tmp_path)
