"""What the engine tells its caller while it works. The engine itself prints nothing."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Notice:
    """A few lines for the user, such as a warning or the end of a crashed trial's log."""

    text: str


@dataclass(frozen=True)
class RunBegan:
    """From here to `RunOver`, cancelling takes effect at once, and keeps the trials that have finished."""

    claim: str


@dataclass(frozen=True)
class TrialsStarted:
    """A claim's trials are running, or are in Slurm's queue."""

    claim: str
    trials: int
    slurm_job: str | None = None


@dataclass(frozen=True)
class TrialsRunning:
    """Sent a few times a second: each running trial's last line of `progress.jsonl`, by the trial's name."""

    progress: Mapping[str, Mapping[str, Any]]


@dataclass(frozen=True)
class TrialEnded:
    """One trial is over."""

    name: str
    ending: str  # finished, crashed, timed out, interrupted, no metrics, changed or not launched
    detail: str
    seconds: float | None


@dataclass(frozen=True)
class RunOver:
    """No trial of the claim is running any more, and its record has been dealt with."""

    claim: str


Event = Notice | RunBegan | TrialsStarted | TrialsRunning | TrialEnded | RunOver


class Events:
    """Passes the events of one request to the caller's function, if it gave one."""

    def __init__(self, on_event: Callable[[Event], object] | None = None) -> None:
        self._on_event = on_event
        self._said: set[str] = set()

    def send(self, event: Event) -> None:
        if self._on_event:
            self._on_event(event)

    def say(self, text: str) -> None:
        self._said.add(text)
        self.send(Notice(text))

    def say_once(self, text: str) -> None:
        if text not in self._said:
            self.say(text)
