from ipm.model.profile import Profile
from ipm.tables.communicators import by_communicator, described, seconds_in_completion
from ipm.views.html.shared.encoding import Json, Limits, table

MOST_RUNS = 6


def for_script(profile: Profile, region: int, limits: Limits) -> Json:
    kept = table(by_communicator(profile, region), limits.rows)
    kept["columns"] |= described(profile, kept["columns"].pop("communicator"), MOST_RUNS)
    return {"communicators": kept, "completion_s": seconds_in_completion(profile, region)}
