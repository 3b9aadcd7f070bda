from ipm.model.profile import Profile
from ipm.tables.counters import spreads
from ipm.views.html.shared.encoding import Json, Limits


def for_script(profile: Profile, region: int, _limits: Limits) -> list[Json]:
    return [{"name": name, **(spread or {})} for name, spread in spreads(profile, region).items()]
