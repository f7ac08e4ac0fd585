"""What the supervisor asks of a watcher, and the watcher that sees nothing."""

import os
import sys
from typing import NamedTuple

from ara_cli.watch.observation import Observation, unwatched
from ara_cli.watch.spawn import Child, Command


class End(NamedTuple):
    """How a trial's first process ended."""

    status: int  # negative for a signal
    peak_memory_mb: float


class Watcher:
    """Runs one trial. This one watches nothing, and the others add to it."""

    pid = 0

    def start(self, command: Command) -> None:
        """Start the command. Raises OSError if it cannot run, and Unavailable if this watcher cannot."""
        child = Child(command)
        self.pid = child.pid
        child.release()
        child.confirm()

    def serve(self) -> End | None:
        """Do what the trial is waiting for, and return soon: with the end of its first process, if that has come.

        Call it again when SIGCHLD comes or one of `descriptors` can be read.
        """
        while True:
            # Adopted orphans are reaped too: a script that waits for one to go would wait for ever on a zombie.
            pid, status, usage = os.wait4(-1, os.WNOHANG)
            if pid == 0:
                return None
            if pid == self.pid:
                megabyte = 2**20 if sys.platform == "darwin" else 2**10
                return End(os.waitstatus_to_exitcode(status), usage.ru_maxrss / megabyte)

    def descriptors(self) -> list[int]:
        """The files on which the trial's requests arrive."""
        return []

    def finish(self) -> Observation:
        """Free what it holds, once the trial's processes are gone, and return what it saw."""
        return unwatched()
