"""Progress of long work, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from ipm.base.text import printable

Update = Callable[[int, int], None]
BAR_AFTER_S = 0.5
LINE_EVERY_S = 5.0


@contextmanager
def progress(description: str) -> Iterator[Update]:
    """Yields `update(done, total)`. Quick work shows nothing; then a terminal gets a bar, and a log a few lines."""
    description = printable(description)
    on_terminal = sys.stderr.isatty()
    due = time.monotonic() + (BAR_AFTER_S if on_terminal else LINE_EVERY_S)
    move_bar: Update | None = None

    def update(done: int, total: int) -> None:
        nonlocal due, move_bar
        if time.monotonic() < due:
            return
        due = time.monotonic() + (0.1 if on_terminal else LINE_EVERY_S)
        if on_terminal:
            move_bar = move_bar or stack.enter_context(_bar(description))
            move_bar(done, total)
        else:
            print(f"ipm: {description}: {done / max(total, 1):.0%}", file=sys.stderr)

    with ExitStack() as stack:
        yield update


@contextmanager
def _bar(description: str) -> Iterator[Update]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False) as bar:
        task = bar.add_task(escape(description))
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)
