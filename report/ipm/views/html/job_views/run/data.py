import numpy as np
from ipm.model.profile import MAIN, Profile
from ipm.tables.breakdown import by_region
from ipm.views.html.shared.encoding import Json


def for_template(profile: Profile) -> Json:
    longest = {name: float(np.fmax.reduce(getattr(profile.tasks, name))) for name in ("init_s", "paused_s")}
    return longest | {"wall_s": float(by_region(profile)["wall_s"][MAIN])}
