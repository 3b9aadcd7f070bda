"""`ipm site setup`: the folders and the hooks, and what else the administrator should know."""

import contextlib
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from ipm.base.errors import InputError
from ipm.doctor.files import check_reach
from ipm.launch.installation import installed
from ipm.site import slurm
from ipm.site.config import Site, site_file
from ipm.site.folders import make_folders
from ipm.site.hooks import write_hooks

OLDEST_GLIBC = 17
PRIVATE_FOLDERS = ("/dev/shm", "/tmp")  # those of job_container/tmpfs


def set_up(site: Site, hooks_folder: Path) -> Iterator[str]:
    configuration = {}
    with contextlib.suppress(InputError):  # An image for the nodes is built where no Slurm runs.
        configuration = slurm.configuration()
    _refuse_hidden_spools(site, configuration)
    make_folders(site)
    hooks = write_hooks(site, hooks_folder)
    yield f"Made the folders under {site.folder}. Copy these two files to the same place on every node's own disk,"
    yield "put these lines in slurm.conf, and run `scontrol reconfigure`:"
    yield from (f"  {key}={path}" for key, path in hooks.items())
    for key, path in hooks.items():
        if (present := configuration.get(key, "(null)")) not in ("(null)", str(path)):
            yield f"Note: {key} is now {present}. To keep that, call {path} from it instead."
    library = installed("lib/libipm.so")
    for check in check_reach(library, site_file(), site.profiles):
        if check.cure:
            yield f"Warning: {check.seen}. {check.cure}"
    if (minor := _glibc_needed(library)) > OLDEST_GLIBC:
        yield f"Warning: the library would stop programs in containers with a glibc before 2.{minor}."
        yield "  Install again with PORTABLE=yes."


def _refuse_hidden_spools(site: Site, configuration: dict[str, str]) -> None:
    plugins = " ".join(configuration.get(key, "") for key in ("JobContainerType", "NamespaceType"))
    if re.search("tmpfs|linux", plugins) and any(map(site.spool_folder.is_relative_to, PRIVATE_FOLDERS)):
        raise InputError(
            f"Slurm gives each job a {site.spool_folder} of its own, which the epilog cannot see. In {site_file()}, "
            "set spool_folder to a folder of mode 1777 on every node's own disk or memory, such as /run/ipm"
        )


def _glibc_needed(library: Path) -> int:
    try:
        listing = subprocess.run(["readelf", "--version-info", library], capture_output=True, text=True).stdout
    except FileNotFoundError:
        return 0
    return max(map(int, re.findall(r"Name: GLIBC_2\.(\d+)", listing.partition(".gnu.version_r")[2])), default=0)
