"""Windows of tokens, for echo. Each function returns (N, width) ids, padded on the right with PAD."""

from collections.abc import Iterable, Iterator
from itertools import chain

import torch
from torch import Tensor

from ara_cli import probe
from treeheap.data.tokenizer import PAD


def sentence_windows(sentences: list[list[int]], shortest: int, longest: int, generator: torch.Generator) -> Tensor:
    """One window from each sentence that has at least `shortest` tokens."""
    kept = [sentence for sentence in sentences if len(sentence) >= shortest]
    if 2 * len(kept) <= len(sentences):
        probe.refuse(
            f"Only {len(kept):,} of {len(sentences):,} sentences in a split have {shortest} tokens or more. "
            "Use a corpus with a whole sentence on each line."
        )
    sizes = torch.tensor([len(sentence) for sentence in kept])
    lengths = torch.randint(shortest, longest + 1, sizes.shape, generator=generator).minimum(sizes)
    starts = sizes.cumsum(0) - sizes + below(sizes - lengths + 1, generator)
    return _cut(kept, starts, lengths, longest)


def running_windows(
    sentences: list[list[int]], count: int, shortest: int, longest: int, generator: torch.Generator
) -> Tensor:
    """`count` windows from the sentences joined in a ring, so that a corpus of short ones gives long windows too."""
    lengths = torch.randint(shortest, longest + 1, (count,), generator=generator)
    return _cut(sentences, torch.randint(sum(map(len, sentences)), (count,), generator=generator), lengths, longest)


def unseen_windows(tests: dict[str, Tensor], training: Iterable[Tensor]) -> dict[str, Tensor]:
    """Each task's test windows, less those that training shows. Short ones recur even in different sentences."""
    shown = {window for windows in training for window in _unpadded(windows)}
    unseen = {}
    for task, windows in tests.items():
        unseen[task] = windows[[window not in shown for window in _unpadded(windows)]]
        if not len(unseen[task]):
            probe.refuse(f"Every test window of the task {task} also occurs in training. Use a more varied corpus.")
    drawn = sum(map(len, tests.values()))
    left_out = drawn - sum(map(len, unseen.values()))
    if left_out:
        probe.note(f"{left_out:,} of {drawn:,} test windows were left out, as they also occur in training.")
    return unseen


def below(limits: Tensor, generator: torch.Generator) -> Tensor:
    """A random whole number in [0, limit) for each of `limits`."""
    return torch.randint(1 << 62, limits.shape, generator=generator) % limits


def _unpadded(windows: Tensor) -> Iterator[tuple[int, ...]]:
    return (tuple(token for token in window if token != PAD) for window in windows.tolist())


def _cut(sentences: list[list[int]], starts: Tensor, lengths: Tensor, longest: int) -> Tensor:
    stream = torch.tensor(list(chain.from_iterable(sentences)))
    positions = torch.arange(1 << (longest - 1).bit_length())  # a heap's width is a power of two
    windows = stream[(starts[:, None] + positions) % len(stream)]  # (N, width)
    return windows.masked_fill(positions >= lengths[:, None], PAD)
