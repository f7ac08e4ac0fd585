"""Echo through the tree, and its three baselines at the same size.

Each model takes tokens (B, W) and which positions are asked for (B, W), and gives logits (B, W, V) for all positions at
once: none is fed its own earlier answers. Shapes: B sequences, W leaves, D features, V tokens.
"""

import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from treeheap.data.tokenizer import PAD
from treeheap.nn.echo import kernel

HEADS = 4


class EchoModel(nn.Module):
    """What the four models share: an embedding, and a read-out that is tied to it."""

    def __init__(self, vocab: int, dim: int) -> None:
        super().__init__()
        self.embed = nn.Embedding(vocab, dim)
        self.norm = nn.LayerNorm(dim)
        self.bias = nn.Parameter(torch.zeros(vocab))

    def read(self, features: Tensor) -> Tensor:
        """Logits (B, W, V): how much the features are like each token's embedding."""
        return F.linear(self.norm(features) * (2 / math.sqrt(features.shape[2])), self.embed.weight, self.bias)

    def features(self, tokens: Tensor, asked: Tensor) -> Tensor:
        """(B, W, D): what is read at each position."""
        raise NotImplementedError

    def forward(self, tokens: Tensor, asked: Tensor) -> Tensor:
        return self.read(self.features(tokens, asked))


def addressed(asked: Tensor) -> tuple[Tensor, Tensor]:
    """The lowest inner node over all the asked leaves: its first leaf and how many it spans, each (B, 1)."""
    width = asked.shape[1]
    flags = asked.long()
    first = flags.argmax(1, keepdim=True)
    last = width - 1 - flags.flip(1).argmax(1, keepdim=True)
    spans = 2 << torch.arange(width.bit_length() - 1, device=asked.device)  # 2, 4, … W
    levels_apart = (first // spans != last // spans).sum(1, keepdim=True)  # at which the two lie under different nodes
    span = 2 << levels_apart
    return first - first % span, span


class ResidualKernel(nn.Module):
    """The published kernel beside a linear path, which carries the tokens through many levels from the start."""

    def __init__(self, inputs: int, hidden: int, outputs: int) -> None:
        super().__init__()
        self.linear = nn.Linear(inputs, outputs, bias=False)
        self.kernel = kernel(inputs, hidden, outputs)
        nn.init.orthogonal_(self.linear.weight)

    def forward(self, nodes: Tensor) -> Tensor:
        outputs: Tensor = self.linear(nodes) + self.kernel(nodes)
        return outputs


class TreeEcho(EchoModel):
    """Compose up to the addressed node, then split that one vector down again."""

    def __init__(self, vocab: int, dim: int) -> None:
        super().__init__(vocab, dim)
        self.compose = ResidualKernel(2 * dim, dim, dim)
        self.split = ResidualKernel(dim, dim, 2 * dim)
        # Splitting starts as the best linear inverse of composing.
        self.split.linear.weight.data.copy_(self.compose.linear.weight.T)

    def features(self, tokens: Tensor, asked: Tensor) -> Tensor:
        levels = [self.embed(tokens)]  # root first: (B, 1, D), (B, 2, D), … (B, W, D)
        while levels[0].shape[1] > 1:
            levels.insert(0, self.compose(levels[0].reshape(len(tokens), -1, 2 * levels[0].shape[2])))
        _, span = addressed(asked)
        addressed_width = tokens.shape[1] // span[..., None]  # (B, 1, 1): the nodes at the addressed node's level
        nodes = levels[0]
        for level in levels[1:-1]:  # never the leaves
            # At its addressed level a sequence takes the composed nodes, and from there on it only splits.
            nodes = torch.where(addressed_width == level.shape[1], level, self.split(nodes).view_as(level))
        leaves: Tensor = self.split(nodes).view_as(levels[-1])
        return leaves


class Recurrent(EchoModel):
    """A GRU encoder and decoder. As in the tree, the tokens under the addressed node pass through one vector."""

    def __init__(self, vocab: int, dim: int, hidden: int) -> None:
        super().__init__(vocab, dim)
        self.encoder = nn.GRU(dim + 1, hidden, batch_first=True)
        self.decoder = nn.GRU(1, hidden, batch_first=True)
        self.project = nn.Linear(hidden, dim)
        self._start_as_inverses()

    @torch.no_grad()
    def _start_as_inverses(self) -> None:
        """The tree's head start: decoding begins as the linear inverse of encoding."""
        hidden = self.encoder.hidden_size
        rotation = nn.init.orthogonal_(torch.empty(hidden, hidden))
        for gru, turn in ((self.encoder, rotation), (self.decoder, rotation.T)):
            _, weights, _, biases = gru.parameters()  # the state's; their rows: reset gate, update gate, new state
            weights[: 2 * hidden] /= 4
            weights[2 * hidden :] = turn
            # An open reset gate and a shut update gate, so that each step rotates all of the state.
            biases[:hidden] = 3.0
            biases[hidden : 2 * hidden] = -3.0
        write = next(self.encoder.parameters())[2 * hidden :]  # (H, D + 1)
        self.project.weight.copy_(write[:, :-1].T @ rotation)
        write /= 4  # so that tanh is nearly linear

    def features(self, tokens: Tensor, asked: Tensor) -> Tensor:
        first, span = addressed(asked)
        positions = torch.arange(tokens.shape[1], device=tokens.device)
        to_front = (positions + first) % len(positions)  # (B, W): rotates the addressed node's leaves to the start
        back = (positions - first) % len(positions)  # (B, W): undoes that
        leaves = self.embed(tokens.gather(1, to_front).masked_fill(positions >= span, PAD))
        flags = asked.gather(1, to_front)[..., None].to(leaves.dtype)  # (B, W, 1)
        # Backwards, so that the padding comes first and the token read last is the first to be written.
        _, state = self.encoder(torch.cat([leaves, flags], 2).flip(1))  # (1, B, H)
        features: Tensor = self.project(self.decoder(flags, state)[0])
        return features.take_along_dim(back[..., None], 1)


class Transformer(EchoModel):
    """Two encoder layers, read at each position, so every token stays in view."""

    def __init__(self, vocab: int, dim: int, hidden: int, width: int) -> None:
        super().__init__(vocab, dim)
        self.positions = nn.Parameter(torch.randn(width, dim))
        self.flags = nn.Embedding(2, dim)
        self.layers = nn.Sequential(
            *(nn.TransformerEncoderLayer(dim, HEADS, hidden, 0.0, batch_first=True, norm_first=True) for _ in range(2))
        )

    def features(self, tokens: Tensor, asked: Tensor) -> Tensor:
        inputs = self.embed(tokens) + self.positions[: tokens.shape[1]] + self.flags(asked.long())  # (B, W, D)
        features: Tensor = self.layers(inputs)
        return features


class Pointer(EchoModel):
    """A pointer-generator on a bidirectional GRU: each position copies a token of the input, or writes a new one."""

    def __init__(self, vocab: int, dim: int, hidden: int, width: int) -> None:
        super().__init__(vocab, dim)
        self.encoder = nn.GRU(dim + 1, hidden, batch_first=True, bidirectional=True)
        self.positions = nn.Parameter(torch.randn(width, dim))
        self.project = nn.Linear(2 * hidden, dim)
        self.query = nn.Linear(dim, dim)
        self.gate = nn.Linear(dim, 1)

    def features(self, tokens: Tensor, asked: Tensor) -> Tensor:
        leaves = self.embed(tokens)
        states, _ = self.encoder(torch.cat([leaves, asked[..., None].to(leaves.dtype)], 2))  # (B, W, 2H)
        features: Tensor = self.project(states) + self.positions[: tokens.shape[1]]
        return features

    def forward(self, tokens: Tensor, asked: Tensor) -> Tensor:
        features = self.features(tokens, asked)
        scores = self.query(features) @ features.mT / math.sqrt(features.shape[2])  # (B, W, W)
        pointers = scores.masked_fill((tokens == PAD)[:, None], -math.inf).softmax(2)
        copying = self.gate(features).sigmoid()  # (B, W, 1)
        written = self.read(features).softmax(2)  # (B, W, V)
        # A product, since scatter_add on a GPU adds in no fixed order.
        one_hot = torch.zeros_like(written).scatter_(2, tokens[..., None], 1.0)
        return torch.baddbmm((1 - copying) * written, copying * pointers, one_hot).clamp(min=1e-12).log()
