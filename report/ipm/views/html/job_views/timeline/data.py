from ipm.analyses.timeline import job_timeline
from ipm.model.profile import Profile
from ipm.views.html.shared.encoding import Json, Limits, table, thinned

MOST_STRIPS = 32


def for_script(profile: Profile, _region: int, _limits: Limits) -> Json | None:
    if (line := job_timeline(profile)) is None:
        return None
    shown = thinned(line.work_s, MOST_STRIPS)
    return {
        "step": line.step_s,
        "end": profile.job.wall_s,
        "mean": table(line.shares()),
        "ranks": table({"rank": line.rank}, shown),
        "strips": [table(line.shares(row)) for row in shown],
    }
