import numpy as np
from ipm.analyses.resources.start import starts
from ipm.model.profile import MAIN, Profile
from ipm.tables.breakdown import by_region
from ipm.views.html.shared.encoding import Json


def for_template(profile: Profile) -> Json:
    longest = {name: float(np.fmax.reduce(getattr(profile.tasks, name))) for name in ("init_s", "paused_s")}
    longest["before_init_s"] = float(starts(profile).before_init_s.max(initial=0))
    return longest | {"wall_s": float(by_region(profile)["wall_s"][MAIN])}
