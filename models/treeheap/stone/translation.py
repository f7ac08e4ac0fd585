"""Greedy translation of a held-out split, and the metrics of the text."""

from __future__ import annotations

from itertools import groupby, pairwise
from pathlib import Path
from statistics import fmean

import torch
from sacrebleu.metrics.bleu import BLEU

from treeheap.data.tokenizer import BOS, EOS, Tokenizer
from treeheap.nn.translator import Translator
from treeheap.stone.evaluation import HeldOut, intact

SAMPLES = 12


@torch.no_grad()
def translate(model: Translator, mode: str, held_out: HeldOut) -> list[list[int]]:
    """Each source's translation, in the split's order. The model ends it; the reference's length plays no part."""
    by_row: dict[int, list[int]] = {}
    for part in held_out.parts:
        batch = part.batch
        tree = model.decoder.reader.lay_out(intact(model.encoder, part), batch.lengths, batch.extent, mode)
        limit = 2 * batch.source.shape[1] + 1  # longer than any target in training
        by_row.update(zip(part.rows, model.decoder.greedy(tree, BOS, EOS, limit), strict=True))
    return [by_row[row] for row in sorted(by_row)]


def text_metrics(
    outputs: list[list[int]], text: list[tuple[str, str]], tokenizer: Tokenizer, samples: Path
) -> dict[str, float]:
    """BLEU-4, and the shares of exact and of severely repetitive outputs. A few of them are written to `samples`."""
    written = [tokenizer.decode(ids) for ids in outputs]
    wanted = [chinese for _, chinese in text]
    shown = zip(text[:SAMPLES], written, strict=False)
    blocks = (f"source     {english}\nreference  {chinese}\noutput     {ours}\n" for (english, chinese), ours in shown)
    samples.write_text("\n".join(blocks), encoding="utf-8")
    return {
        "bleu": BLEU(tokenize="zh").corpus_score(written, [wanted]).score,
        "exact_match": fmean(ours.split() == theirs.split() for ours, theirs in zip(written, wanted, strict=True)),
        "severe_repetition": fmean(map(repeats_severely, outputs)),
    }


def repeats_severely(ids: list[int]) -> bool:
    """Whether an output of 8 or more tokens has a run of 4 equal ones, or under 45% distinct bigrams."""
    if len(ids) < 8:
        return False
    longest_run = max(len(list(run)) for _, run in groupby(ids))
    bigrams = list(pairwise(ids))
    return longest_run >= 4 or len(set(bigrams)) < 0.45 * len(bigrams)
