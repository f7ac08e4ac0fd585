"""Running a journal's jobs on this machine, each under a supervisor that outlives ara just long enough to tidy up."""

import contextlib
import os
import selectors
import signal
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from ara_cli.runner.journal import Journal
from ara_cli.runner.supervision import reap, start_supervisor


class Watcher(Protocol):
    """Told what the trials are doing."""

    def tick(self, running: Sequence[int]) -> None: ...

    def ended(self, number: int) -> bool:
        """Returns whether the other trials should go on."""


@dataclass
class Stop:
    """The signal that asked ara to stop, if one did."""

    signal: int = 0


@contextlib.contextmanager
def stoppable() -> Iterator[Stop]:
    """Turn Ctrl-C, SIGTERM and a lost terminal into a request, so that finished trials still get recorded."""
    stop = Stop()
    numbers = [n for n in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(n) != signal.SIG_IGN]  # nohup holds
    before = {n: signal.signal(n, lambda got, _: setattr(stop, "signal", got)) for n in (signal.SIGINT, *numbers)}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def run_here(journal: Journal, at_once: int, gpus: Sequence[str], watcher: Watcher, stop: Stop) -> None:
    """Run the jobs in order, `at_once` at a time. With several GPUs, each trial sees the least busy one."""
    todo, going = list(range(len(journal.jobs))), True
    running: dict[int, tuple[subprocess.Popen[bytes], str | None]] = {}
    lifeline, keepalive = os.pipe()
    with selectors.DefaultSelector() as selector, open(lifeline, "rb") as watched, open(keepalive, "wb") as held:
        while running or (todo and going):
            while todo and going and not stop.signal and len(running) < at_once:
                number, busy = todo.pop(0), [gpu for _, gpu in running.values()]
                gpu = min(gpus, key=busy.count) if len(gpus) > 1 and at_once > 1 else None
                env = {"CUDA_VISIBLE_DEVICES": gpu} if gpu else {}
                process = start_supervisor(journal.folder(number), watched.fileno(), env, [journal.lock.fileno()])
                assert process.stdout
                running[number] = process, gpu
                selector.register(process.stdout, selectors.EVENT_READ, number)
            for key, _ in selector.select(0.2):
                selector.unregister(key.fileobj)
                if trouble := reap(journal.folder(key.data), running.pop(key.data)[0]):
                    journal.workspace.events.say(trouble)
                going &= watcher.ended(key.data)
            if stop.signal or not going:
                going = False
                held.close()
            watcher.tick(list(running))
