"""The terminal's side of a call into the engine: it shows the events, and turns a signal into a cancellation."""

import signal
import sys
import threading
from typing import TYPE_CHECKING, Any

from ara_cli.events import Event, Notice, RunBegan, RunOver, TrialEnded, TrialsRunning, TrialsStarted
from ara_cli.terminal import messages

if TYPE_CHECKING:
    from ara_cli.terminal.progress import Progress


class Display:
    """Pass `on_event` and `cancel` to the engine."""

    def __init__(self) -> None:
        self.cancel = threading.Event()
        self.signal = 0  # the one that asked ara to stop
        self._progress: Progress | None = None
        self._handlers: dict[int, Any] = {}

    def on_event(self, event: Event) -> None:
        with messages.unless_gone():
            if isinstance(event, RunBegan):
                self._catch_signals()
            elif isinstance(event, TrialsStarted):
                from ara_cli.terminal.progress import Progress

                self._progress = Progress(event)
            elif isinstance(event, Notice):
                (self._progress.say if self._progress else messages.say)(event.text)
            elif isinstance(event, TrialsRunning) and self._progress:
                self._progress.show(event.progress)
            elif isinstance(event, TrialEnded) and self._progress:
                self._progress.ended(event)
            elif isinstance(event, RunOver):
                self._release_signals()
                progress, self._progress = self._progress, None
                if progress:
                    progress.close()

    def _catch_signals(self) -> None:
        """While trials run, Ctrl-C, SIGTERM and a lost terminal only ask, so that finished trials get recorded."""
        unignored = [number for number in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(number) != signal.SIG_IGN]
        self._handlers = {number: signal.signal(number, self._stop) for number in (signal.SIGINT, *unignored)}

    def _release_signals(self) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)

    def _stop(self, number: int, _frame: object) -> None:
        self.signal = number
        # The handler may have interrupted this thread while it held the event's lock.
        threading.Thread(target=self.cancel.set).start()


def ask_reason(moved: str) -> str:
    """Ask why the goalposts moved, if somebody is there to answer."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return ""
    messages.say(f"{moved}\nThe claim will be marked amended. Your reason (nothing to stop):")
    return sys.stdin.readline()
