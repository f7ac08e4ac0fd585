"""Whether a decoder uses its source at all. A language model alone would already beat the tokens' frequencies."""

from __future__ import annotations

import torch
from torch import Tensor

from treeheap.data.tokenizer import PAD, UNK
from treeheap.nn.translation_model import Batch, TranslationModel
from treeheap.stone.evaluation import HeldOut, Part


def source_use(
    model: TranslationModel, mode: str, test: HeldOut, intact_nll: float, outputs: list[list[int]]
) -> dict[str, float]:
    """Four measures that are all near 0 for a decoder that ignores its source. `outputs` are its translations."""
    return {
        "source_shuffle_damage": test.nll(model, mode, Part.with_other_sources) - intact_nll,
        "empty_source_damage": test.nll(model, mode, _with_empty_sources) - intact_nll,
        "first_step_shift": first_step_shift(model, mode, test),
        "output_diversity": len(set(map(tuple, outputs))) / len({source for source, _ in test.text}),
    }


@torch.no_grad()
def first_step_shift(model: TranslationModel, mode: str, test: HeldOut) -> float:
    """The mean share of the first token's probability that moves when the source is another sentence.

    Only the source can move it, since no true token has been fed to the decoder yet.
    """
    shifts = []
    for part in test.parts:
        own = _first_token_probabilities(model, mode, part.as_given())
        other = _first_token_probabilities(model, mode, part.with_other_sources())
        shifts.append((own - other).abs().sum(1) / 2)  # (B,)
    return float(torch.cat(shifts).mean())


def _first_token_probabilities(model: TranslationModel, mode: str, batch: Batch) -> Tensor:
    """(B, V)."""
    count = batch.sizes[0]
    first_step = batch._replace(previous=batch.previous[:count], targets=batch.targets[:count], sizes=[count])
    logits: Tensor = model.output_layer(model.features(first_step, mode))
    return logits.softmax(1)


def _with_empty_sources(part: Part) -> Batch:
    """A heap needs one leaf, so the emptiest source is one unknown token."""
    source = torch.full_like(part.batch.source, PAD)
    source[:, 0] = UNK
    return part.batch._replace(source=source, lengths=torch.ones_like(part.batch.lengths), extent=1)
