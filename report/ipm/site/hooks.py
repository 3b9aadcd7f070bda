"""The task prolog and the epilog. Each holds all that it needs to know, so it also runs on a node without IPM."""

import shlex
from pathlib import Path

from ipm.base.errors import InputError
from ipm.base.output import write_file
from ipm.launch.installation import installed
from ipm.launch.launchers.variables import preload_path
from ipm.site.config import Site

HOOKS = {"TaskProlog": "task-prolog", "Epilog": "epilog"}
# A banner that nobody asked for would change the output of every job.
USUAL_SETTINGS = {"IPM_REPORT": "none"}


def write_hooks(site: Site, folder: Path) -> dict[str, Path]:
    """Returns each file by its name in slurm.conf."""
    library = installed("lib/libipm.so")
    if any(mark in str(library) for mark in " :$"):
        raise InputError(f"{library} cannot be preloaded; install IPM under a path without a space, a colon or a $")
    prolog = {"LIBRARY": library, "PRELOAD": preload_path(library), "PROFILES": site.profiles}
    prolog_lines = _assignments(**prolog, SPOOL_PREFIX=site.spools_of(), EXCLUDED_USERS=" ".join(site.exclude_users))
    settings = {
        "task-prolog": [*prolog_lines, "offer_settings() {", *_offers(site), "}"],
        "epilog": _assignments(
            SPOOL_PREFIX=site.spools_of(), RECOVER=installed("bin/ipm-recover"), GATHERED=site.gathered
        ),
    }
    written = {}
    for key, name in HOOKS.items():
        written[key] = folder.absolute() / f"ipm-{name}"
        script = Path(__file__).with_name(name).read_text().replace("# @SETTINGS@", "\n".join(settings[name]))
        write_file(written[key], script, mode=0o755)
    return written


def _assignments(**values: object) -> list[str]:
    return [f"{name}={shlex.quote(str(value))}" for name, value in values.items()]


def _offers(site: Site) -> list[str]:
    settings = USUAL_SETTINGS | site.settings
    if site.exclude_programs:
        settings["IPM_EXCLUDE"] = ",".join(site.exclude_programs)
    lines = [f"  offer {name} {shlex.quote(value)}" for name, value in settings.items()]
    # These suit only the centre's folder, and not a user's own.
    names = ["IPM_LOG_BY_DATE", *(["IPM_GROUP_READS"] if site.group else [])]
    lines += [f'  [ "${{IPM_LOGDIR-$PROFILES}}" != "$PROFILES" ] || offer {name} yes' for name in names]
    return [*lines, '  offer IPM_LOGDIR "$PROFILES"']
