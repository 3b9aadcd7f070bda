"""The account in plain text."""

import textwrap

from ipm.base.text import format_percent, format_seconds, printable
from ipm.model.profile import Profile
from ipm.tables.account_outline import in_sentence, outline
from ipm.views.text.aligned import WIDTH, aligned


def account_lines(profile: Profile) -> list[str]:
    if not (account := outline(profile)):
        return []
    shares = (f"{in_sentence(line.title)} {format_percent(line.share)}" for line in account.categories)
    lines = [account.useful._replace(meaning=account.useful.meaning or ", ".join(shares)), *account.losses]
    starts = aligned([[format_percent(line.share), format_seconds(line.seconds), line.title] for line in lines], {2})
    indent = max(map(len, starts)) + 4
    text = [f"Where the {format_seconds(profile.job.wall_s)} went" + ", as a mean over ranks" * (profile.job.ranks > 1)]
    for start, line in zip(starts, lines, strict=True):
        first, *rest = textwrap.wrap(printable(line.meaning), WIDTH - indent) or [""]
        text += [f"  {start}".ljust(indent) + first, *(" " * indent + words for words in rest)]
    return [*text, ""]
