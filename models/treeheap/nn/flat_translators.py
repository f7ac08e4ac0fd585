"""Three translators without a tree: a GRU with attention, a Transformer, and a bag that is blind to word order.

Each has the tree's two embeddings and its output layer, which hold most of the parameters. `width` sizes the rest.
Shapes: B sentences, S source and T target positions, D embedding and C output features.
"""

from __future__ import annotations

import math

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

from treeheap.data.tokenizer import BOS, EOS, PAD
from treeheap.nn.loss import Workspace, mean_nll
from treeheap.nn.translation_model import Batch, TranslationModel, output_limit

HEADS = 4


class FlatTranslator(TranslationModel):
    """What the three share. A subclass encodes the source, and decodes all target positions at once."""

    def __init__(self, vocabulary: int, dim: int, hidden: int, leaves: int, width: int) -> None:
        super().__init__()
        self.arguments = {"vocabulary": vocabulary, "dim": dim, "hidden": hidden, "leaves": leaves, "width": width}
        self.source_embedding = nn.Embedding(vocabulary, dim)
        self.target_embedding = nn.Embedding(vocabulary, dim)
        self.output = nn.Linear(hidden + dim, vocabulary)

    def encode(self, source: Tensor, lengths: Tensor) -> Tensor:
        """(B, S, …): all that the decoder sees of the sources (B, S)."""
        raise NotImplementedError

    def decode(self, memory: Tensor, present: Tensor, previous: Tensor) -> Tensor:
        """(B, T, C) from `encode`'s result, which source positions exist (B, S) and the previous tokens (B, T)."""
        raise NotImplementedError

    @property
    def output_layer(self) -> nn.Linear:
        return self.output

    def features(self, batch: Batch, mode: str) -> Tensor:
        source = batch.source[:, : batch.extent]
        previous = pad_sequence(list(batch.previous.split_with_sizes(batch.sizes)))  # (B, T)
        padded = self.decode(self.encode(source, batch.lengths), source != PAD, previous)
        return torch.cat([padded[:size, position] for position, size in enumerate(batch.sizes)])

    def loss(self, batch: Batch, mode: str, workspace: Workspace | None = None) -> Tensor:
        return mean_nll(self.output, self.features(batch, mode), batch.targets, workspace)

    @torch.no_grad()
    def greedy(self, source: Tensor, lengths: Tensor, mode: str) -> list[list[int]]:
        limit = output_limit(source)
        source = source[:, : int(lengths.max())]
        memory = self.encode(source, lengths)
        written = torch.full((len(source), limit + 2), EOS, device=source.device)
        written[:, 0] = BOS
        active = torch.arange(len(source), device=source.device)  # the sentences that have not ended
        for position in range(1, limit + 1):
            features = self.decode(memory[active], source[active] != PAD, written[active, :position])
            token = self.output(features[:, -1]).argmax(1)
            written[active, position] = token
            active = active[token != EOS]
            if not len(active):
                break
        return [row[1 : row.index(EOS)] for row in written.tolist()]


class AttentionGRU(FlatTranslator):
    """A two-way GRU encodes. A GRU decodes, and each of its states attends to the encoder's by a dot product."""

    def __init__(self, vocabulary: int, dim: int, hidden: int, leaves: int, width: int) -> None:
        super().__init__(vocabulary, dim, hidden, leaves, width)
        self.encoder = nn.GRU(dim, width, batch_first=True, bidirectional=True)
        self.to_memory = nn.Linear(2 * width, dim)
        self.first_state = nn.Linear(dim, hidden)
        self.decoder = nn.GRU(dim, hidden, batch_first=True)
        self.query = nn.Linear(hidden, dim, bias=False)

    def encode(self, source: Tensor, lengths: Tensor) -> Tensor:
        packed = pack_padded_sequence(
            self.source_embedding(source), lengths.cpu(), batch_first=True, enforce_sorted=False
        )
        states, _ = pad_packed_sequence(self.encoder(packed)[0], batch_first=True, total_length=source.shape[1])
        memory: Tensor = self.to_memory(states)  # (B, S, D)
        return memory

    def decode(self, memory: Tensor, present: Tensor, previous: Tensor) -> Tensor:
        first_state = self.first_state(_mean(memory, present)).tanh()  # (B, H)
        states, _ = self.decoder(self.target_embedding(previous), first_state[None])  # (B, T, H)
        contexts = F.scaled_dot_product_attention(self.query(states), memory, memory, present[:, None])  # (B, T, D)
        return torch.cat([states, contexts], 2)


class Transformer(FlatTranslator):
    """A pre-norm encoder and decoder of two layers each, with learnt positions; `width` is their inner layers'."""

    def __init__(self, vocabulary: int, dim: int, hidden: int, leaves: int, width: int) -> None:
        super().__init__(vocabulary, dim, hidden, leaves, width)
        self.source_positions = nn.Parameter(torch.randn(leaves, dim))
        self.target_positions = nn.Parameter(torch.randn(2 * leaves + 1, dim))
        heads = math.gcd(HEADS, dim)
        self.encoder = nn.ModuleList(
            nn.TransformerEncoderLayer(dim, heads, width, dropout=0.0, batch_first=True, norm_first=True)
            for _ in range(2)
        )
        self.decoder = nn.ModuleList(
            nn.TransformerDecoderLayer(dim, heads, width, dropout=0.0, batch_first=True, norm_first=True)
            for _ in range(2)
        )
        self.memory_norm = nn.LayerNorm(dim)
        self.to_features = nn.Sequential(nn.LayerNorm(dim), nn.Linear(dim, hidden + dim), nn.GELU())

    def encode(self, source: Tensor, lengths: Tensor) -> Tensor:
        states = self.source_embedding(source) + self.source_positions[: source.shape[1]]  # (B, S, D)
        for layer in self.encoder:
            states = layer(states, src_key_padding_mask=source == PAD)
        memory: Tensor = self.memory_norm(states)
        return memory

    def decode(self, memory: Tensor, present: Tensor, previous: Tensor) -> Tensor:
        count = previous.shape[1]
        states = self.target_embedding(previous) + self.target_positions[:count]  # (B, T, D)
        is_later = torch.ones(count, count, dtype=torch.bool, device=previous.device).triu(1)
        for layer in self.decoder:
            states = layer(states, memory, tgt_mask=is_later, memory_key_padding_mask=~present, tgt_is_causal=True)
        features: Tensor = self.to_features(states)
        return features


class Bag(FlatTranslator):
    """The tree's decoder, whose context is always one perceptron's view of the mean of the source's embeddings."""

    def __init__(self, vocabulary: int, dim: int, hidden: int, leaves: int, width: int) -> None:
        super().__init__(vocabulary, dim, hidden, leaves, width)
        self.residual = nn.Sequential(nn.LayerNorm(dim), nn.Linear(dim, width), nn.GELU(), nn.Linear(width, dim))
        self.decoder = nn.GRU(2 * dim, hidden, batch_first=True)

    def encode(self, source: Tensor, lengths: Tensor) -> Tensor:
        mean = _mean(self.source_embedding(source), source != PAD)[:, None]  # (B, 1, D)
        context: Tensor = mean + self.residual(mean)
        return context

    def decode(self, memory: Tensor, present: Tensor, previous: Tensor) -> Tensor:
        contexts = memory.expand(-1, previous.shape[1], -1)  # (B, T, D)
        states, _ = self.decoder(torch.cat([self.target_embedding(previous), contexts], 2))
        return torch.cat([states, contexts], 2)


def _mean(states: Tensor, present: Tensor) -> Tensor:
    """(B, D): the mean of the states (B, S, D) at the positions that exist (B, S)."""
    return (states * present[..., None]).sum(1) / present.sum(1, keepdim=True)


FLAT_MODELS: dict[str, type[FlatTranslator]] = {"gru": AttentionGRU, "transformer": Transformer, "bag": Bag}
