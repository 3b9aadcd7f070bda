"""How the pages draw the parts of the wall time."""

from collections.abc import Iterable

from ipm.model.parts import MPI, useful_s
from ipm.views.html.shared.encoding import Json

COLOURS = 8  # the classes .part-N of base.css
WAITING = {"name": "wait", "label": "MPI waiting", "style": "wait", "isUseful": False, "within": MPI}


def drawn_parts(names: Iterable[str], with_waiting: bool = False) -> dict[str, Json]:
    """Coloured by position. Useful time comes first and waiting after its part, so that idle time is one stretch."""
    parts: list[Json] = []
    for at, name in enumerate(names):
        is_useful = useful_s({name: 1}) > 0
        parts.append({"name": name, "label": name.upper(), "style": f"part-{at % COLOURS}", "isUseful": is_useful})
        if with_waiting and name == WAITING["within"]:
            parts.append(WAITING)
    return {part["name"]: part for part in sorted(parts, key=lambda part: not part["isUseful"])}
