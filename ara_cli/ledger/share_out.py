"""Doing one job for each of many claims or records, on all the cores."""

import contextlib
from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_ITEMS_A_WORKER = 40  # fewer do not repay starting one


def share_out(job: Callable[[Item], Answer], items: Sequence[Item]) -> list[Answer]:
    """`job` of each item, in order. The workers are forks, so they start with all that this process has parsed."""
    if len(items) < 2 * _ITEMS_A_WORKER:
        return [job(item) for item in items]
    from multiprocessing import get_all_start_methods, get_context  # slow to import, and most calls have few items
    from multiprocessing.connection import Connection
    from threading import active_count

    from ara_cli.runner.machine import cores

    count = min(cores(), len(items) // _ITEMS_A_WORKER)
    can_fork = "fork" in get_all_start_methods() and active_count() == 1
    if count < 2 or not can_fork:
        return [job(item) for item in items]

    context = get_context("fork")
    own, *shares = [range(start, len(items), count) for start in range(count)]

    def answers_for(share: range) -> dict[int, Answer]:
        return {index: job(items[index]) for index in share}

    def work(share: range, pipe: Connection) -> None:
        # A worker that fails stays silent: this process then does its share, and meets the error itself.
        with contextlib.suppress(Exception, KeyboardInterrupt):
            pipe.send(answers_for(share))

    workers = []
    try:
        for share in shares:
            receiver, sender = context.Pipe(duplex=False)
            process = context.Process(target=work, args=(share, sender), daemon=True)
            process.start()
            sender.close()
            workers.append((share, process, receiver))
        answers = answers_for(own)
        for share, _, receiver in workers:
            try:
                answers |= receiver.recv()
            except EOFError:
                answers |= answers_for(share)
    finally:
        for _, process, receiver in workers:
            process.kill()
            process.join()
            receiver.close()
    return [answers[index] for index in range(len(items))]
