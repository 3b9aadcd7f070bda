"""What each call means to the profile: semantics.toml, spread over the forms of each family."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from importlib.resources import files
from typing import Any

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib


@dataclass(frozen=True)
class Rule:
    """semantics.toml explains the fields."""

    form: str = "blocking"
    peer: str = ""
    collective: bool = False
    size: str = ""
    moves: str = ""
    blocks: str = ""
    before: str = ""
    after: str = ""
    always_after: str = ""
    kind: str = ""
    by_hand: bool = False
    hot: bool = False
    hot_if: str = ""
    traits: list[str] = field(default_factory=list)


def read_data(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(name).read_text())


def other_forms(name: str) -> Iterator[tuple[str, str]]:
    """Names that the standard may or may not have."""
    yield f"I{name.lower()}", "nonblocking"
    yield f"R{name.lower()}", "nonblocking"
    yield f"{name}_init", "persistent"
    if name.startswith("File_"):
        yield name.replace("File_", "File_i"), "nonblocking"
        yield f"{name}_begin", "split_begin"
        yield f"{name}_end", "split_end"


def rules() -> dict[str, Rule]:
    """By the C name of a call. A form's own entry wins over its family's."""
    own, inherited = {}, {}
    for family, entry in read_data("semantics.toml").items():
        names = [family, *entry.pop("also", [])]
        rule = Rule(**entry)
        for name in names:
            own[f"MPI_{name}"] = rule
            for form_name, form in other_forms(name):
                kind = rule.kind if rule.kind != "BARRIER" else ""
                inherited[f"MPI_{form_name}"] = replace(rule, form=form, kind=kind)
    return inherited | own
