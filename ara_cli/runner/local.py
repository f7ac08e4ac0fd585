"""Running a journal's jobs on this machine, under supervisors that outlive ara just long enough to tidy up."""

import heapq
import os
import selectors
import threading
import time
from collections.abc import Callable, Sequence
from graphlib import TopologicalSorter
from typing import Protocol

from ara_cli.runner.gpus import VISIBLE, only_device
from ara_cli.runner.job import needed_jobs
from ara_cli.runner.journal import Journal
from ara_cli.runner.stage_outputs import outputs_root
from ara_cli.runner.supervision import Supervisor

_TICK_SECONDS = 0.2
_CANCEL_SECONDS = 0.05  # how soon a cancellation is noticed


class Listener(Protocol):
    """Told what the jobs are doing, by their numbers."""

    def tick(self, running: Sequence[int]) -> None:
        """Called a few times a second."""

    def ended(self, number: int) -> bool:
        """Called once for a job that is over, even if it gave no trial. Returns whether the others should go on."""


def run_here(
    journal: Journal,
    at_once: int,
    gpus: Sequence[str],
    listener: Listener,
    cancel: threading.Event,
    spare: list[Supervisor],
    meanwhile: Callable[[], None],
) -> None:
    """Run the jobs, `at_once` at a time: the first in the list whose stages have ended goes next.

    With several `gpus`, each trial sees the least busy one. It returns, or raises, only when no process is left.
    Supervisors are taken from `spare` before any is started. `meanwhile` is called once the first jobs are out.
    """
    slots = _Slots(journal, at_once, gpus if at_once > 1 and len(gpus) > 1 else (), spare)
    going, next_tick = True, 0.0
    try:
        if not cancel.is_set():
            slots.fill()
            meanwhile()
        while True:
            going = going and not cancel.is_set()
            if going:
                slots.fill()
            else:
                slots.dismiss()
            if not slots.running():
                return
            if time.monotonic() >= next_tick:
                next_tick = time.monotonic() + _TICK_SECONDS
                listener.tick(slots.running())
            over = slots.wait(_CANCEL_SECONDS)
            if going and not cancel.is_set() and all(_went_well(journal, number) for number in over):
                slots.fill()  # so that the next trials run while the listener reads these
            for number in over:
                going &= tell_ended(journal, listener, number)
    finally:
        slots.close()


def tell_ended(journal: Journal, listener: Listener, number: int) -> bool:
    """Pass on that a job is over. Returns whether the others should go on."""
    ended = journal.ended(number)
    if ended and ended.get("skipped") == "damaged":
        journal.workspace.events.say_once(f"{ended['detail']}, so what needs it was not started. Run it again.")
    return listener.ended(number)


def _went_well(journal: Journal, number: int) -> bool:
    return (journal.ended(number) or {}).get("ending") == "finished"


class _Slots:
    """The supervisors of one run, and the jobs that wait for them."""

    def __init__(self, journal: Journal, at_once: int, gpus: Sequence[str], spare: list[Supervisor]) -> None:
        self._spare = spare
        self._journal, self._at_once, self._gpus = journal, at_once, gpus
        self._graph = TopologicalSorter({number: needed_jobs(job) for number, job in enumerate(journal.jobs)})
        self._graph.prepare()
        self._ready: list[int] = []  # a heap
        self._supervisors: list[Supervisor] = []
        self._gpu_of: dict[int, str] = {}
        self._selector = selectors.DefaultSelector()

    def running(self) -> list[int]:
        return [supervisor.number for supervisor in self._supervisors if supervisor.number is not None]

    def fill(self) -> None:
        """Start as many jobs as may run now."""
        for number in self._graph.get_ready():
            heapq.heappush(self._ready, number)
        idle = [supervisor for supervisor in self._supervisors if supervisor.number is None]
        while len(idle) < len(self._ready) and len(self._supervisors) < self._at_once:
            idle.append(self._add_supervisor())
        for supervisor in idle[: len(self._ready)]:
            number = heapq.heappop(self._ready)
            supervisor.give(number, self._journal.jobs[number], self._take_gpu(number))

    def wait(self, seconds: float) -> list[int]:
        """The jobs that end within this time."""
        over = []
        for key, _ in self._selector.select(seconds):
            supervisor: Supervisor = key.data
            number = supervisor.number
            alive = supervisor.listen()
            if not alive:
                self._remove(supervisor)
            if number is None or (alive and supervisor.number is not None):
                continue
            self._gpu_of.pop(number, None)
            if not alive and supervisor.jobs_done and not self._journal.folder(number).exists():
                heapq.heappush(self._ready, number)  # its supervisor was killed between two jobs
            else:
                self._graph.done(number)
                over.append(number)
        return over

    def dismiss(self) -> None:
        """End the trials that are running."""
        for supervisor in self._supervisors:
            supervisor.dismiss()

    def close(self) -> None:
        self.dismiss()
        for supervisor in self._supervisors:
            supervisor.reap()
        self._selector.close()

    def _add_supervisor(self) -> Supervisor:
        journal = self._journal
        supervisor = self._spare.pop() if self._spare else Supervisor()
        supervisor.assign(journal.path, outputs_root(journal.workspace), [journal.lock.fileno()])
        self._supervisors.append(supervisor)
        self._selector.register(supervisor, selectors.EVENT_READ, supervisor)
        return supervisor

    def _remove(self, supervisor: Supervisor) -> None:
        self._selector.unregister(supervisor)
        self._supervisors.remove(supervisor)
        trouble = supervisor.reap()
        if trouble:
            self._journal.workspace.events.say(trouble)

    def _take_gpu(self, number: int) -> dict[str, str]:
        """The variables that give a job the least busy GPU, unless it names its own."""
        if not self._gpus or VISIBLE in self._journal.jobs[number]["env"]:
            return {}
        busy = list(self._gpu_of.values())
        self._gpu_of[number] = min(self._gpus, key=busy.count)
        return only_device(self._gpu_of[number], os.environ)
