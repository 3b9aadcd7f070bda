"""What `ipm run` learns of its job just before it passes on a signal that may end it."""

import threading
import time

from ipm.base.errors import cause_of
from ipm.launch.results import Results
from ipm.launch.stacks import Stacks, take_stacks

LONGEST_S = 2.0
ENDING_S = 5.0  # A launcher that has been told to end its job takes less.


class LastLook:
    def __init__(self, results: Results) -> None:
        self._results, self._time = results, 0.0
        self.stacks: dict[str, Stacks] = {}  # by cookie
        self.failure = ""

    def take(self) -> None:
        """A second signal is not held up again. A thread does the work, since a file system may hang too."""
        if time.time() - self._time > ENDING_S:
            thread = threading.Thread(target=self._take_stacks, daemon=True)
            thread.start()
            thread.join(LONGEST_S)
            self._time = time.time()

    def _take_stacks(self) -> None:
        try:
            for cookie, folder in self._results.spooling().items():
                self.stacks[cookie] = take_stacks(folder, cookie)
        except Exception as error:
            self.failure = cause_of(error)

    def end_of_job(self) -> float:
        """A launcher outlives its ranks by seconds, in which they would seem to have stood still."""
        now = time.time()
        return self._time if now - self._time <= ENDING_S else now
