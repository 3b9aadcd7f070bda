from ipm.model.parts import IO
from ipm.model.profile import Profile
from ipm.tables.calls import over_ranks
from ipm.tables.files import by_file
from ipm.views.html.job_views.calls.data import call_table
from ipm.views.html.shared.encoding import Json, Limits, table


def for_script(profile: Profile, region: int, limits: Limits) -> Json:
    calls = over_ranks(profile, region, profile.rows_inside(region) & profile.rows_in_part(IO))
    return {"files": table(by_file(profile, region), limits.rows), "calls": call_table(calls, limits)}
