"""Tokenised pairs of an English sentence and its translation."""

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
from treeheap.data.splits import Sizes, requested, require_enough, split
from treeheap.data.tokenizer import EOS, MAX_SENTENCES, MIN_VOCAB, Encoded, Tokenizer, train_tokenizer
from treeheap.params import optional_whole_number, whole_number, with_defaults

DEFAULTS = {"train_size": 30_000, "valid_size": 1000, "test_size": 1000, "vocab": 2000}
WIDTHS = (4, 8, 16, 32, 64)


@dataclass(frozen=True)
class Split:
    """N pairs. The tensors are padded with PAD, which is 0."""

    source: Tensor  # [N, leaves] int32: English, without BOS or EOS
    target: Tensor  # [N, longest] int16 if the vocabulary fits, else int32: the translation, then EOS; no BOS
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
    sha256: str  # of the ids in all three splits and of the tokenizer: it tells whether two trials had the same data


def load_pairs(trial: probe.Trial) -> Pairs:
    """The trial's corpus. Besides the common params it reads `vocab`, and these, which may be null or absent.

    `leaves`: the heap's width; by default the smallest power of two, up to 64, that holds nine sources in ten.
    `min_tokens`, `max_tokens`: the lengths to keep, on both sides. A source has to fit the heap in any case, and a
    target twice the heap.
    `split_seed`: decides the corpus and its split in place of the trial's seed, so that all seeds get one test set.
    """
    trial = with_defaults(trial, DEFAULTS)
    wanted = requested(trial)
    vocab = whole_number(trial, "vocab", MIN_VOCAB)
    leaves = optional_whole_number(trial, "leaves", 1)
    shortest = optional_whole_number(trial, "min_tokens", 1)
    longest = optional_whole_number(trial, "max_tokens", 1)
    seed = optional_whole_number(trial, "split_seed", 0)
    if seed is None:
        seed = trial.seed
    if leaves and (leaves < 2 or leaves.bit_count() != 1):
        probe.refuse(f"The param leaves is {leaves}. Set it to a power of two, such as 16, or to null.")
    path = source.locate(trial, source.NEWS_COMMENTARY)
    name = path.name if path else source.GENERATED
    if path:
        pairs = read_pairs(path)
    else:
        pairs = [(sentence.english, sentence.chinese) for sentence in generate(sum(wanted), seed)]
    texts = split(pairs, lambda pair: pair[0].casefold(), wanted, seed, name, "pairs")  # train, valid, test

    both_languages = chain.from_iterable(texts[0])
    tokenizer = train_tokenizer(list(islice(both_languages, MAX_SENTENCES)), vocab)
    sources = [tokenizer.encode_flat([english for english, _ in text]) for text in texts]
    targets = [tokenizer.encode_flat([translation for _, translation in text]) for text in texts]
    leaves = leaves or _width_for(sources[0])

    dropped: Counter[str] = Counter()
    splits = [
        _pairs_that_fit(text, source_ids, target_ids, leaves, shortest or 1, longest or 2 * leaves, dropped)
        for text, source_ids, target_ids in zip(texts, sources, targets, strict=True)
    ]
    train, valid, test = splits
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


def _width_for(sources: Encoded) -> int:
    """The smallest heap that holds nine of these sentences in ten, or else the largest."""
    for width in WIDTHS:
        if np.mean(sources.lengths <= width) >= 0.9:
            return width
    return WIDTHS[-1]


def _pairs_that_fit(
    text: list[Pair],
    sources: Encoded,
    targets: Encoded,
    leaves: int,
    shortest: int,
    longest: int,
    dropped: Counter[str],
) -> Split:
    """The pairs of the allowed lengths, padded. The others are counted in `dropped`."""
    longest_source = min(leaves, longest)
    longest_target = min(2 * leaves, longest)
    too_long = (sources.lengths > longest_source) | (targets.lengths > longest_target)  # [N]
    too_short = ~too_long & (np.minimum(sources.lengths, targets.lengths) < shortest)  # [N]
    dropped[f"too long (over {longest_source} source or {longest_target} target tokens)"] += too_long.sum()
    dropped[f"too short (under {shortest} tokens)"] += too_short.sum()
    keep = ~(too_long | too_short)

    source_ids = torch.from_numpy(sources.padded(keep, leaves)).int()  # an embedding takes nothing narrower
    target_lengths = targets.lengths[keep]
    target_ids = targets.padded(keep, int(target_lengths.max(initial=0)) + 1)
    target_ids[np.arange(len(target_ids)), target_lengths] = EOS
    return Split(source_ids, torch.from_numpy(target_ids), list(compress(text, keep)))
