"""Scoring a model on a held-out split, with teacher forcing and always in float32."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from treeheap.data.pairs import Split
from treeheap.data.tokenizer import PAD
from treeheap.nn.codec import exists
from treeheap.nn.loss import token_nlls
from treeheap.nn.translation_model import Batch, TranslationModel
from treeheap.nn.translator import Encoder, Translator
from treeheap.stone.batches import Batches

BATCH_SIZE = 250  # sentences scored at once


class Part(NamedTuple):
    """One batch of a split."""

    batch: Batch
    rows: list[int]  # where its pairs are in the split
    others: Tensor  # (B, W): for each source, a different one of the same length

    def as_given(self) -> Batch:
        """The batch, with each pair's own source."""
        return self.batch

    def with_other_sources(self) -> Batch:
        """The batch, with another sentence of the same length in place of each source."""
        return self.batch._replace(source=self.others)


class Score(NamedTuple):
    """Means over the target tokens."""

    nll: float
    route_mass: list[float]  # the mass that stopped at each visible level, root first


Levels = Callable[[Encoder, Part], list[Tensor]]


def intact(encoder: Encoder, part: Part) -> list[Tensor]:
    """The levels that UNFOLD gives back from the source's own state."""
    levels: list[Tensor] = encoder(part.batch.source, part.batch.lengths)
    return levels


class HeldOut:
    """A validation or test split, in batches on the device."""

    def __init__(self, split: Split, device: torch.device, seed: int) -> None:
        batches = Batches(split.source.to(device), split.target.to(device))
        others = other_sources(split.source, seed).to(device)
        order = batches.longest_first(torch.arange(len(batches), device=device))
        self.parts = [
            Part(batches.packed(rows), rows.tolist(), others[rows]) for rows in torch.split(order, BATCH_SIZE)
        ]
        self.text = split.text
        self.tokens = int(batches.target_lengths.sum())

    @torch.no_grad()
    def nll(self, model: TranslationModel, mode: str, shown: Callable[[Part], Batch] = Part.as_given) -> float:
        """The mean NLL of the target tokens, for any model. `shown` may give it other sources."""
        sums = [
            token_nlls(model.output_layer, model.features(shown(part), mode), part.batch.targets).sum()
            for part in self.parts
        ]
        return float(torch.stack(sums).sum()) / self.tokens

    @torch.no_grad()
    def sentence_nlls(self, model: TranslationModel, mode: str) -> list[float]:
        """For each pair, in the split's order, the mean NLL of its target tokens."""
        by_row: dict[int, float] = {}
        for part in self.parts:
            batch = part.batch
            nlls = token_nlls(model.output_layer, model.features(batch, mode), batch.targets)  # (P,)
            padded = pad_sequence(list(nlls.split_with_sizes(batch.sizes))).cpu()  # (B, T)
            is_token = torch.arange(len(padded))[:, None] < torch.tensor(batch.sizes)  # (B, T)
            means = padded.sum(1) / is_token.sum(1)
            by_row.update(zip(part.rows, means.tolist(), strict=True))
        return [by_row[row] for row in sorted(by_row)]

    @torch.no_grad()
    def score(self, model: Translator, mode: str, levels: Levels = intact) -> Score:
        """The NLL and the route mass when a tree's decoder reads `levels` in `mode`."""
        nlls = []
        masses = []
        for part in self.parts:
            features, mass = model.decoder.features(levels(model.encoder, part), part.batch, mode)
            nlls.append(token_nlls(model.output_layer, features, part.batch.targets).sum())
            masses.append(mass.sum(0))
        nll = float(torch.stack(nlls).sum()) / self.tokens
        route_mass = torch.stack(masses).sum(0) / self.tokens  # (K,)
        return Score(nll, route_mass.tolist())

    @torch.no_grad()
    def closure(self, model: Translator) -> float:
        """The mean squared error of the leaves after FOLD and UNFOLD."""
        errors = []
        for part in self.parts:
            source = part.batch.source
            error = intact(model.encoder, part)[-1] - model.encoder.embedding(source)  # (B, W, D)
            errors.append(error[exists(part.batch.lengths, source.shape[1], 1)])
        return float(torch.cat(errors).square().mean())

    def level_gradients(self, model: Translator, mode: str) -> list[float]:
        """The norm of the loss's gradient at each visible level's nodes, root first, on the first batch."""
        part = self.parts[0]
        levels = [level.detach().requires_grad_() for level in intact(model.encoder, part)]
        features, _ = model.decoder.features(levels, part.batch, mode, autograd=True)
        loss = F.cross_entropy(model.decoder.output(features), part.batch.targets)
        return [float(grad.norm()) for grad in torch.autograd.grad(loss, levels[:-1], materialize_grads=True)]

    def unigram_nll(self, counts: Tensor) -> float:
        """The NLL of a model that knows only how often each token occurs, `counts` (V,), smoothed by adding one."""
        surprise = -((counts + 1) / (counts + 1).sum()).log()
        return sum(float(surprise[part.batch.targets.cpu()].sum()) for part in self.parts) / self.tokens


def other_sources(source: Tensor, seed: int) -> Tensor:
    """For each of the sources (N, W), a different one of the same length; itself if the split has no other."""
    sentences = [tuple(row) for row in source.tolist()]
    by_length = defaultdict(list)
    for sentence in dict.fromkeys(sentences):  # one source may come with several translations
        by_length[len(sentence) - sentence.count(PAD)].append(sentence)
    other: dict[tuple[int, ...], tuple[int, ...]] = {}
    generator = random.Random(seed)
    for group in by_length.values():
        generator.shuffle(group)
        other.update(zip(group, group[1:] + group[:1], strict=True))
    return torch.tensor([other[sentence] for sentence in sentences])
