"""The STONE-1 model: an encoder that folds the source into a heap, and a decoder that reads the heap for each token."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from treeheap.data.tokenizer import BOS, EOS
from treeheap.nn.codec import Codec, FoldedHeap
from treeheap.nn.loss import IGNORE, Workspace, mean_nll
from treeheap.nn.reader import ReadableTree, Reader, Reading
from treeheap.nn.recurrence import Weights, recur, step
from treeheap.nn.translation_model import Batch, TranslationModel, output_limit


class Encoder(nn.Module):
    """Source embeddings at the leaves, and the codec that folds them."""

    def __init__(self, vocabulary: int, dim: int, codec: str) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary, dim)
        self.codec = Codec(dim, codec)

    def fold(
        self, source: Tensor, lengths: Tensor, *, mirror: int | None = None, algebraic: bool = False
    ) -> tuple[FoldedHeap, list[Tensor]]:
        """`Codec.fold` of the tokens (B, W)."""
        return self.codec.fold(self.embedding(source), lengths, mirror=mirror, algebraic=algebraic)

    def forward(self, source: Tensor, lengths: Tensor) -> list[Tensor]:
        """The levels that UNFOLD gives back from the folded tokens, root first: (B, 1, D), … (B, W, D)."""
        state, _ = self.fold(source, lengths)
        return self.codec.unfold(state)


class Decoder(nn.Module):
    """A GRU fed [previous token, context], whose logits come from [state, context]."""

    def __init__(self, vocabulary: int, dim: int, hidden: int, leaves: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary, dim)
        self.reader = Reader(dim, hidden, leaves)
        self.cell = nn.GRUCell(2 * dim, hidden)
        self.output = nn.Linear(hidden + dim, vocabulary)

    def features(
        self, levels: list[Tensor], batch: Batch, mode: str, *, autograd: bool = False
    ) -> tuple[Tensor, Tensor]:
        """With teacher forcing: each token's [state, context] (P, H + D), and its stop mass per level (P, K)."""
        tree = self.reader.lay_out(levels, batch.lengths, batch.extent, mode)
        return recur(tree, self._weights(mode), self._token_gates(batch.previous), batch.sizes, autograd=autograd)

    @torch.no_grad()
    def greedy(self, tree: ReadableTree, start: int, end: int, limit: int) -> list[list[int]]:
        """Each sentence's likeliest tokens, from `start` until it writes `end`; `limit` stops one that never does."""
        weights = self._weights(tree.mode)
        device = tree.nodes.device
        active = torch.arange(len(tree.nodes), device=device)  # the sentences that have not ended
        state = tree.nodes.new_zeros(len(active), self.cell.hidden_size)
        token = torch.full_like(active, start)
        written = torch.full((len(active), limit + 1), end, device=device)  # (B, limit + 1)
        for position in range(limit):
            current = step(Reading(tree), weights, state, self._token_gates(token))
            token = self.output(torch.cat([current.state, current.context], 1)).argmax(1)
            written[active, position] = token
            unfinished = (token != end).nonzero()[:, 0]
            if not len(unfinished):
                break
            active = active[unfinished]
            state = current.state[unfinished]
            token = token[unfinished]
            tree = tree.select(unfinished)
        return [row[: row.index(end)] for row in written.tolist()]

    @torch.no_grad()
    def route(self, tree: ReadableTree, previous: Tensor) -> Tensor:
        """(T, N): for one sentence, the mass that stops at each of the tree's nodes after each of the tokens (T,)."""
        weights = self._weights(tree.mode)
        reading = Reading(tree)
        state = tree.nodes.new_zeros(1, self.cell.hidden_size)
        for token_gates in self._token_gates(previous):
            state = step(reading, weights, state, token_gates[None]).state
        return torch.cat(reading.masses)

    def _token_gates(self, tokens: Tensor) -> Tensor:
        """(P, 3H): what the previous tokens (P,) add to the GRU's gates."""
        token_weight, _ = self.cell.weight_ih.chunk(2, 1)
        return F.linear(self.embedding(tokens), token_weight, self.cell.bias_ih)

    def _weights(self, mode: str) -> Weights:
        # The GRU and the reader both multiply the state, so one product serves them both.
        state_weight = torch.cat([self.cell.weight_hh, *self.reader.projections(mode)])  # (3H + R, H)
        bias = F.pad(self.cell.bias_hh, (0, len(state_weight) - len(self.cell.bias_hh)))
        _, context_weight = self.cell.weight_ih.chunk(2, 1)
        return Weights(state_weight, bias, context_weight)


class Translator(TranslationModel):
    """The whole model. `codec` is one of `codec.KINDS`, and a read mode one of `layout.MODES`."""

    def __init__(self, vocabulary: int, dim: int, hidden: int, leaves: int, codec: str = "learned") -> None:
        super().__init__()
        self.arguments = {"vocabulary": vocabulary, "dim": dim, "hidden": hidden, "leaves": leaves, "codec": codec}
        # The codec draws its random numbers last, so that one seed gives every kind the same start elsewhere.
        self.decoder = Decoder(vocabulary, dim, hidden, leaves)
        self.encoder = Encoder(vocabulary, dim, codec)

    @property
    def output_layer(self) -> nn.Linear:
        return self.decoder.output

    def readable_tree(self, source: Tensor, lengths: Tensor, mode: str) -> ReadableTree:
        """The sources (B, W), folded, unfolded and laid out for the decoder."""
        return self.decoder.reader.lay_out(self.encoder(source, lengths), lengths, int(lengths.max()), mode)

    def features(self, batch: Batch, mode: str) -> Tensor:
        features, _ = self.decoder.features(self.encoder(batch.source, batch.lengths), batch, mode)
        return features

    def greedy(self, source: Tensor, lengths: Tensor, mode: str) -> list[list[int]]:
        return self.decoder.greedy(self.readable_tree(source, lengths, mode), BOS, EOS, output_limit(source))

    def loss(self, batch: Batch, mode: str, workspace: Workspace | None = None) -> Tensor:
        _, levels = self.encoder.fold(batch.source, batch.lengths)  # UNFOLD would only give the same levels again
        features, _ = self.decoder.features(levels, batch, mode)
        return mean_nll(self.decoder.output, features, batch.targets, workspace)

    def autograd_loss(self, batch: Batch, mode: str) -> Tensor:
        """The same as `loss`, in float32 and with no hand-written backward pass."""
        _, levels = self.encoder.fold(batch.source, batch.lengths)
        features, _ = self.decoder.features(levels, batch, mode, autograd=True)
        return F.cross_entropy(self.decoder.output(features), batch.targets, ignore_index=IGNORE)
