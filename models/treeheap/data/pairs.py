"""Tokenised English–Chinese pairs, for translation."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from itertools import chain, compress, islice

import numpy as np
import torch
from torch import Tensor

from ara_cli import probe
from treeheap.data import source
from treeheap.data.files import note_dropped
from treeheap.data.grammar import generate
from treeheap.data.reader import Pair, read_pairs
from treeheap.data.splits import Sizes, requested, require_enough, split, whole_number
from treeheap.data.tokenizer import EOS, MAX_SENTENCES, MIN_VOCAB, Encoded, Tokenizer, train_tokenizer

WIDTHS = (4, 8, 16, 32, 64)


@dataclass(frozen=True)
class Split:
    """N pairs. The tensors are padded with PAD, which is 0."""

    source: Tensor  # [N, leaves] int32: English, without BOS or EOS
    target: Tensor  # [N, longest] int16 if the vocabulary fits, else int32: Chinese, then EOS; no BOS
    text: list[Pair]  # as read: the references for BLEU

    def __len__(self) -> int:
        return len(self.text)


@dataclass(frozen=True)
class Pairs:
    """A parallel corpus, ready to train on. One tokenizer serves both languages."""

    train: Split
    valid: Split
    test: Split
    tokenizer: Tokenizer
    leaves: int  # the heap's width
    sha256: str  # of the ids in all three splits and of the tokenizer: the data's part of a cache key


def load_pairs(trial: probe.Trial) -> Pairs:
    """The trial's corpus. Besides the common params it reads `vocab`, and these three, which may be null or absent.

    `leaves`: the heap's width; by default the smallest power of two, up to 64, that holds nine sources in ten.
    `min_tokens`, `max_tokens`: the lengths to keep, on both sides. A source has to fit the heap in any case, and a
    target twice the heap.
    """
    wanted, vocab = requested(trial), whole_number(trial, "vocab", MIN_VOCAB)
    leaves, shortest, longest = (
        None if trial.params.get(name) is None else whole_number(trial, name, 1)
        for name in ("leaves", "min_tokens", "max_tokens")
    )
    if leaves and (leaves < 2 or leaves.bit_count() != 1):
        probe.refuse(f"The param leaves is {leaves}. Set it to a power of two, such as 16, or to null.")
    path = source.locate(trial, source.NEWS_COMMENTARY)
    name = path.name if path else source.GENERATED
    pairs = read_pairs(path) if path else [(s.english, s.chinese) for s in generate(sum(wanted), trial.seed)]
    texts = split(pairs, lambda pair: pair[0].casefold(), wanted, trial.seed, name, "pairs")

    tokenizer = train_tokenizer(list(islice(chain.from_iterable(texts[0]), MAX_SENTENCES)), vocab, trial.cache)
    encoded = [[tokenizer.encode_flat([pair[side] for pair in text]) for side in (0, 1)] for text in texts]
    leaves = leaves or next((w for w in WIDTHS if np.mean(encoded[0][0].lengths <= w) >= 0.9), WIDTHS[-1])

    dropped: Counter[str] = Counter()
    train, valid, test = splits = [
        _fitting(text, english, chinese, leaves, shortest or 1, longest or 2 * leaves, dropped)
        for text, (english, chinese) in zip(texts, encoded, strict=True)
    ]
    note_dropped(dropped, sum(map(len, texts)), "tokenised pairs")
    # Half, since a tenth is dropped by design and a small split may lose more by chance.
    least = Sizes(*((size + 1) // 2 for size in wanted))
    require_enough(Sizes(*map(len, splits)), least, name, f"pairs that fit {leaves} leaves")

    digest = hashlib.sha256(tokenizer.model)
    for part in splits:
        for ids in (part.source, part.target):
            digest.update(repr(tuple(ids.shape)).encode())
            digest.update(ids.numpy().data)
    return Pairs(train, valid, test, tokenizer, leaves, digest.hexdigest())


def _fitting(
    text: list[Pair],
    english: Encoded,
    chinese: Encoded,
    leaves: int,
    shortest: int,
    longest: int,
    dropped: Counter[str],
) -> Split:
    long = (english.lengths > min(leaves, longest)) | (chinese.lengths > min(2 * leaves, longest))
    short = ~long & (np.minimum(english.lengths, chinese.lengths) < shortest)
    dropped[f"too long (over {min(leaves, longest)} English or {min(2 * leaves, longest)} Chinese tokens)"] += (
        long.sum()
    )
    dropped[f"too short (under {shortest} tokens)"] += short.sum()
    keep = ~(long | short)
    sources = torch.from_numpy(english.padded(keep, leaves)).int()  # an embedding takes nothing narrower
    target = chinese.padded(keep, int(chinese.lengths[keep].max(initial=0)) + 1)
    target[np.arange(len(target)), chinese.lengths[keep]] = EOS
    return Split(sources, torch.from_numpy(target), list(compress(text, keep)))
