"""Families of files: those whose paths differ only in numbers, or in a name that was drawn at random."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ipm.model.columns import Ints
from ipm.model.profile import Profile, cached_per_profile

_NUMBER = r"(?:^-)?[0-9]+(?:\.[0-9]+)*(?:[eE][-+][0-9]+)?"
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_HASH = r"(?=[0-9a-f]*[0-9][a-f])[0-9a-f]{8,}"  # f0000001 is a letter and a number
_IDENTIFIER = re.compile(rf"(?<![0-9A-Za-z])(?:{_UUID}|{_HASH})(?![0-9A-Za-z])")
_FIELD = re.compile(f"({_IDENTIFIER.pattern}|{_NUMBER})")
# The digits of these endings tell formats apart, unlike those of out.p0 and out.p1.
_FORMAT = re.compile(r"\.(?:(?:h|he|hdf)[45]|nc[34]|bp[345]|gri?b[12]|mp[34]|f(?:77|9[05]))(?=\.|$)", re.IGNORECASE)
# Where Python's tempfile, or else mkstemp, would have put its random characters.
_TEMPORARY = (re.compile(r"(tmp)([a-z0-9_]{8})(\..*|)", re.S), re.compile(r"(.+)([0-9A-Za-z]{6})(\..*|)", re.S))
_WORD = re.compile(r"_?(?:[A-Z]?[a-z_]*|[A-Z_]*)[0-9]*")
LEAST_RANDOM_NAMES = 5

Pieces = tuple[str, ...]  # text and fields in turn, with text first and last


class Families(NamedTuple):
    of_file: Ints  # for each of Profile.paths, a position in `names`
    names: list[str]  # with * for what differs, so a family of one has its path


@cached_per_profile
def families(profile: Profile) -> Families:
    return families_of(profile.paths)


def families_of(paths: Sequence[str]) -> Families:
    """Each name of a file or folder is taken apart once, however many paths have it."""
    names = {name for path in paths for name in path.split("/")}
    random = _random_names(names)
    pieces = {name: random.get(name) or _pieces(name) for name in names}
    shapes: dict[Pieces, int] = {}
    shape_of = {name: shapes.setdefault(split[::2], len(shapes)) for name, split in pieces.items()}
    alike = defaultdict(list)
    for file, path in enumerate(paths):
        alike[tuple(map(shape_of.__getitem__, path.split("/")))].append(file)
    of_file = np.zeros(len(paths), np.intp)
    for family, files in enumerate(alike.values()):
        of_file[files] = family
    return Families(of_file, [_family_name([paths[file] for file in files], pieces) for files in alike.values()])


def _pieces(name: str) -> Pieces:
    if not (ending := _FORMAT.search(name)):
        return tuple(_FIELD.split(name))
    before, after = _FIELD.split(name[: ending.start()]), _FIELD.split(name[ending.end() :])
    return (*before[:-1], before[-1] + ending[0] + after[0], *after[1:])


def _random_names(names: Iterable[str]) -> dict[str, Pieces]:
    """One name cannot show that it is random, but several with the same text around the same stretch can."""
    alike = defaultdict(list)
    for name in names:
        match = _TEMPORARY[0].fullmatch(name) or _TEMPORARY[1].fullmatch(name)
        if match and not match[2].isdigit() and not _IDENTIFIER.search(name):
            before, middle, after = match.groups()
            alike[_FIELD.sub("0", before), len(middle), _FIELD.sub("0", after)].append((before, middle, after))
    return {
        before + middle + after: (*_pieces(before), middle, *_pieces(after))
        for group in alike.values()
        if len(group) >= LEAST_RANDOM_NAMES and _look_random({middle for _, middle, _ in group})
        for before, middle, after in group
    }


def _look_random(texts: Collection[str]) -> bool:
    """Over a third are no word or number, and they vary at every place."""
    return (
        len(texts) >= LEAST_RANDOM_NAMES
        and 3 * sum(not _WORD.fullmatch(text) for text in texts) > len(texts)
        and all(2 * len(set(place)) > min(len(texts), 20) for place in zip(*texts, strict=True))
    )


def _family_name(paths: list[str], pieces: dict[str, Pieces]) -> str:
    if len(paths) == 1:
        return paths[0]
    levels = defaultdict(set)
    for path in paths:
        for level, name in enumerate(path.split("/")):
            levels[level].add(name)
    return "/".join(_pattern([pieces[name] for name in names]) for names in levels.values())


def _pattern(names: list[Pieces]) -> str:
    is_bare = names[0][::2] == ("", "")
    places = (_shared({name[at] for name in names}, is_bare) for at in range(len(names[0])))
    return re.sub(r"\0(?:\.?\0)*", "*", "".join(places))


def _shared(values: set[str], is_bare: bool) -> str:
    """With NUL for what differs. 100.0 and 100.1 may be a step and a rank, but 0.5, or a whole name, is a time."""
    if len(values) == 1:
        return next(iter(values))
    parts = [value.split(".") for value in values]
    if is_bare or len(set(map(len, parts))) > 1 or all(len(it) == 2 and it[0] == "0" for it in parts):
        return "\0"
    return ".".join(place[0] if len(set(place)) == 1 else "\0" for place in zip(*parts, strict=True))
