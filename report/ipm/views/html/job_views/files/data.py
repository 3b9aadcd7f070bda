from ipm.model.parts import IO
from ipm.model.profile import Profile
from ipm.tables.calls import over_ranks
from ipm.tables.file_families import MOST_MEMBERS, by_family, members
from ipm.views.html.job_views.calls.data import call_table
from ipm.views.html.shared.encoding import Json, Limits, table


def for_script(profile: Profile, region: int, limits: Limits) -> Json:
    calls = over_ranks(profile, region, profile.rows_inside(region) & profile.rows_in_part(IO))
    families = by_family(profile, region)
    several = families["id"][: limits.rows][families["files"][: limits.rows] > 1]
    return {
        "families": table(families, limits.rows),
        "members": table(members(profile, several, region, min(MOST_MEMBERS, limits.rows))),
        "calls": call_table(calls, limits),
    }
