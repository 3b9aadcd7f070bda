"""Imports in the reporter run one way. Those inside functions and under TYPE_CHECKING count too."""

import ast
import graphlib
import re
import subprocess
import sys
from pathlib import Path

import ipm

# Each may import only from those before it.
LAYERS = [
    "base",
    "model",
    "readers",
    "analyses",
    "tables",
    "launch",
    "placement",
    "calibration",
    "doctor",
    "workload",
    "views",
    "site",
    "api",
    "commands",
    "cli",
    "ipm_parse",
    "__main__",
    "__init__",
]
PACKAGE = Path(ipm.__file__).parent
FILES = [path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py")]


def file_of(module):
    """None for a name that is no module of ours."""
    top, *names = module.split(".")
    candidates = (Path(*names, "__init__.py"), Path("/".join(names) + ".py"))
    return next((path for path in candidates if top == "ipm" and path in FILES), None)


def imported_by(file):
    found = set()
    for node in ast.walk(ast.parse((PACKAGE / file).read_text())):
        if isinstance(node, ast.Import):
            found |= {file_of(alias.name) for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{file} has a relative import"
            found |= {file_of(f"{node.module}.{alias.name}") or file_of(node.module) for alias in node.names}
    return found - {None}


IMPORTS = {file: imported_by(file) for file in FILES}


def layer_of(file):
    return file.parts[0].removesuffix(".py")


def test_a_layer_imports_only_from_those_before_it():
    assert {layer_of(file) for file in FILES} == set(LAYERS)
    upward = [
        f"{file} imports {other}"
        for file, others in IMPORTS.items()
        for other in others
        if LAYERS.index(layer_of(other)) > LAYERS.index(layer_of(file))
    ]
    assert upward == []


def test_no_cycle_between_files():
    assert Path("model/columns.py") in IMPORTS[Path("model/profile.py")]
    graphlib.TopologicalSorter(IMPORTS).prepare()


def test_no_cycle_between_folders():
    folders = {}
    for file, others in IMPORTS.items():
        folders.setdefault(file.parent, set()).update({other.parent for other in others} - {file.parent})
    graphlib.TopologicalSorter(folders).prepare()


def test_a_rank_imports_no_library_for_its_regions():
    script = "import sys, ipm; print(sorted({'numpy', 'lxml', 'click'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_no_view_sums_for_itself():
    """Or two views could disagree. What they show is summed in tables/ or below."""
    summing = re.compile(r"\bGroups\b|\btotals\(|\.(sum|mean|bincount)\(")
    assert [file for file in FILES if layer_of(file) == "views" and summing.search((PACKAGE / file).read_text())] == []
