from ipm.analyses.binaries.categories import CATEGORIES
from ipm.analyses.samples.notes import sample_notes
from ipm.model.profile import MAIN, Profile
from ipm.tables.samples import flame_graph, inside_calc
from ipm.views.html.shared.encoding import Json, Limits, table


def for_script(profile: Profile, region: int, limits: Limits) -> Json:
    notes = sample_notes(profile) if region == MAIN or not len(profile.samples) else []
    if not (calc := inside_calc(profile, region)):
        return {"notes": notes, "calc": None}
    most = max(limits.rows // 2, 1)
    functions, lines = table(calc.functions, most), table(calc.lines, most)
    functions["columns"]["line"] = [str(line) if line and line.file else "" for line in functions["columns"]["line"]]
    places = lines["columns"]["line"]
    lines["columns"] |= {"line": list(map(str, places)), "path": [line.file or "" for line in places]}
    return {
        "notes": notes,
        "calc": {
            "ranks": calc.ranks._asdict(),
            "categories": table(calc.categories | {"about": [CATEGORIES[it] for it in calc.categories["category"]]}),
            "modules": table(calc.modules, most),
            "functions": functions,
            "lines": lines,
            "stacks": table(flame_graph(profile, region, calc.ranks, 2 * limits.rows)),
        },
    }
