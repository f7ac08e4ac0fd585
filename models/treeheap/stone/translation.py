"""Greedy translation of a held-out split, and the metrics of the text."""

from __future__ import annotations

from itertools import groupby, pairwise
from statistics import fmean

import torch
from sacrebleu.metrics.bleu import BLEU

from treeheap.data.tokenizer import Tokenizer
from treeheap.nn.translation_model import TranslationModel
from treeheap.stone.evaluation import HeldOut


@torch.no_grad()
def translate(model: TranslationModel, mode: str, held_out: HeldOut) -> list[list[int]]:
    """Each source's translation, in the split's order. The model ends it; the reference's length plays no part."""
    by_row: dict[int, list[int]] = {}
    for part in held_out.parts:
        outputs = model.greedy(part.batch.source, part.batch.lengths, mode)
        by_row.update(zip(part.rows, outputs, strict=True))
    return [by_row[row] for row in sorted(by_row)]


def text_metrics(outputs: list[list[int]], references: list[str], tokenizer: Tokenizer) -> dict[str, float]:
    """BLEU-4, and the shares of exact and of severely repetitive outputs."""
    written = [tokenizer.decode(ids) for ids in outputs]
    exact = [ours.split() == theirs.split() for ours, theirs in zip(written, references, strict=True)]
    return {
        "bleu": BLEU(tokenize="zh").corpus_score(written, [references]).score,
        "exact_match": fmean(exact),
        "severe_repetition": fmean(map(repeats_severely, outputs)),
    }


def repeats_severely(ids: list[int]) -> bool:
    """Whether an output of 8 or more tokens has a run of 4 equal ones, or under 45% distinct bigrams."""
    if len(ids) < 8:
        return False
    longest_run = max(len(list(run)) for _, run in groupby(ids))
    bigrams = list(pairwise(ids))
    return longest_run >= 4 or len(set(bigrams)) < 0.45 * len(bigrams)
