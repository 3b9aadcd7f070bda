"""Reads spec/: the parts, kinds and traits, and for each family of calls the entry that describes each call."""

import re
import sys
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from wrappers_gen import standard

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

FOLDER = Path(__file__).with_name("spec")
Toml = dict[str, Any]


@dataclass(frozen=True)
class Entry:
    """What one call means. Only MPI has generated wrappers, so other families use just the first three fields.

    In the spec, an entry may also have `also` (further names, with * as a wildcard), `like` (an earlier entry to start
    from), and a table for each form, such as `nonblocking`, with the fields that differ in that form.
    """

    part: str
    kind: str = "other"
    traits: list[str] = field(default_factory=list)

    peer: str = ""  # the row's peer
    awaited: str = ""  # the peer that the call shows while it lasts, if that is another
    size: str = ""  # the row's bytes; worked out only after success, and never for MPI_PROC_NULL
    collective: bool = False  # all ranks of the communicator make the call; gives the trait of that name
    origin: str = ""  # of the communicator that the call makes
    needs_status: bool = False  # a status that the program ignores is replaced with one of ours
    before: list[str] = field(default_factory=list)  # function calls before the real call,
    instead: str = ""  # one that makes the real call,
    always_after: list[str] = field(default_factory=list)  # those after it,
    after: list[str] = field(default_factory=list)  # and those after its success,
    after_if: str = ""  # where this holds
    follows_request: bool = False  # `after` keeps a record of the request, so a Wait knows its peer from there

    hot: bool = False  # worth a wrapper with the whole hot path inlined,
    hot_if: str = ""  # for the calls of which this holds
    by_hand: bool = False  # the wrapper is written in C
    visible: bool = False  # the linker and dlsym see the name; loader/trampoline.inc says why


@dataclass(frozen=True)
class Call:
    name: str
    family: str
    entry: Entry


@dataclass(frozen=True)
class Spec:
    parts: dict[str, str]
    kinds: dict[str, Toml]
    traits: dict[str, str]
    families: list[str]
    calls: dict[str, Call]
    functions: dict[str, list[standard.Parameter]]  # MPI's C functions; several may count as one call


def read_spec(folder: Path = FOLDER) -> Spec:
    families = [tomllib.loads(path.read_text()) for path in sorted(folder.glob("families/*.toml"))]
    spec = Spec(**tomllib.loads((folder / "vocabulary.toml").read_text()), families=[], calls={}, functions={})
    for family in families:
        spec.families.append(family["name"])
        for table in ("parts", "kinds", "traits"):
            getattr(spec, table).update(family.get(table, {}))
    for family in families:
        _add_calls(spec, family)
    return spec


def call_of(function: str) -> str:
    """A large-count function counts under its base name."""
    return function.removesuffix("_c")


def _add_calls(spec: Spec, family: Toml) -> None:
    prefix, entries = family.get("prefix", ""), _entries_by_name(family["calls"])
    names = list(entries)
    if family.get("from_standard"):
        functions = standard.functions()
        functions.update((prefix + name, []) for name in family["removed"])
        spec.functions.update(sorted(functions.items()))
        names = sorted({call_of(function).removeprefix(prefix) for function in functions})
    if unused := [pattern for pattern in entries if not any(fnmatchcase(name, pattern) for name in names)]:
        raise ValueError(f"the family {family['name']} has no call {unused[0]}")
    forms = family.get("forms", {})
    for name in names:
        fields = {key: value for key, value in _fields_of(name, entries, forms).items() if key not in forms}
        spec.calls[prefix + name] = Call(prefix + name, family["name"], _completed(spec, family, name, fields))


def _entries_by_name(written: dict[str, Toml]) -> dict[str, Toml]:
    entries: dict[str, Toml] = {}
    for name, entry in written.items():
        own = {key: value for key, value in entry.items() if key not in ("also", "like")}
        fields = entries[entry["like"]] | own if "like" in entry else own
        entries |= dict.fromkeys([name, *entry.get("also", [])], fields)
    return entries


def _fields_of(name: str, entries: dict[str, Toml], forms: dict[str, Toml]) -> Toml:
    """A call's own entry comes first, then that of the call of which it is a form, then one with a wildcard."""
    if name in entries:
        return entries[name]
    for form_name, form in forms.items():
        for pattern in form["patterns"]:
            match = re.fullmatch(pattern, name)
            if match and (base := "".join(match.groups()).capitalize()) in entries:
                return {**_in_form(entries[base], form), **entries[base].get(form_name, {})}
    return next((fields for pattern, fields in entries.items() if fnmatchcase(name, pattern)), {})


def _in_form(base: Toml, form: Toml) -> Toml:
    kind, changes = base.get("kind", "other"), form.get("sets", {})
    kept = [trait for trait in base.get("traits", []) if trait in form.get("keeps_traits", [])]
    return {
        **base,
        "kind": form.get("kinds", {}).get(kind, kind),
        **changes,
        "traits": kept + changes.get("traits", []),
    }


def _completed(spec: Spec, family: Toml, name: str, fields: Toml) -> Entry:
    """Adds what follows from the call's kind and family."""
    kind = spec.kinds.get(fields.get("kind", "other"))
    if kind is None:
        raise ValueError(f"{name} is of the unknown kind {fields['kind']}")
    part = (family | kind | fields)["part"]
    traits = {*fields.get("traits", []), *kind.get("traits", [])}
    traits |= {"collective"} if fields.get("collective") else set()
    if unknown := (traits - spec.traits.keys()) | ({part} - spec.parts.keys()):
        raise ValueError(f"{name} has the unknown part or trait {min(unknown)}")
    return Entry(**{**fields, "part": part, "traits": [trait for trait in spec.traits if trait in traits]})
