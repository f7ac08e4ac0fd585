"""Running a journal's jobs on this machine, each under a supervisor that outlives ara just long enough to tidy up."""

import contextlib
import os
import selectors
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from ara_cli.runner.job import STARTED
from ara_cli.runner.journal import Journal
from ara_cli.runner.process import end_group

# -I -S: neither the user's PYTHONPATH nor site-packages, which keeps it quick and out of the experiment's way.
_SUPERVISOR = (
    "import os, sys; sys.path.append(sys.argv[1]); from ara_cli.runner.supervisor import supervise; "
    "supervise(sys.argv[2], 0); os._exit(0)"
)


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
            while todo and going and len(running) < at_once:
                number, busy = todo.pop(0), [gpu for _, gpu in running.values()]
                gpu = min(gpus, key=busy.count) if len(gpus) > 1 and at_once > 1 else None
                process = subprocess.Popen(
                    [
                        sys.executable,
                        "-I",
                        "-S",
                        "-c",
                        _SUPERVISOR,
                        str(Path(__file__).parents[2]),
                        journal.folder(number),
                    ],
                    env=os.environ | ({"CUDA_VISIBLE_DEVICES": gpu} if gpu else {}),
                    stdin=watched,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    pass_fds=[journal.lock.fileno()],
                    start_new_session=True,
                )
                assert process.stdout
                running[number] = process, gpu
                selector.register(process.stdout, selectors.EVENT_READ, number)
            for key, _ in selector.select(0.2):
                selector.unregister(key.fileobj)
                _reap(journal, key.data, running.pop(key.data)[0])
                going &= watcher.ended(key.data)
            if stop.signal or not going:
                going = False
                held.close()
            watcher.tick(list(running))


def _reap(journal: Journal, number: int, supervisor: subprocess.Popen[bytes]) -> None:
    said, _ = supervisor.communicate()
    if not supervisor.returncode:
        return
    with contextlib.suppress(OSError):
        end_group(int((journal.folder(number) / STARTED).read_bytes()))
    if said:
        from ara_cli import messages

        messages.say(f"A trial's result could not be saved: {said.decode(errors='replace').splitlines()[-1]}")
