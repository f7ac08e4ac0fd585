"""The two flat baselines of the published echo experiment, and a smaller equivalent to train in their place.

Shapes: B sequences, W positions, V tokens. A product with one-hot vectors is a sum of table rows; PAD adds nothing.
"""

import copy
import math
from functools import partial

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from treeheap.data.tokenizer import PAD


class Layer(nn.Module):
    """An affine map of features (B, inputs), or of one-hot vectors that are given as their rows (B, W)."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        super().__init__()
        self.weight = nn.Parameter(weight)  # (inputs, outputs)
        self.bias = nn.Parameter(bias)  # (outputs,)

    def forward(self, inputs: Tensor) -> Tensor:
        if inputs.is_floating_point():
            return torch.addmm(self.bias, inputs, self.weight)
        present = (inputs != PAD).to(self.weight.dtype)
        return F.embedding_bag(inputs, self.weight, mode="sum", per_sample_weights=present) + self.bias


def random_layer(inputs: int, outputs: int) -> Layer:
    """A layer that starts as nn.Linear does."""
    bound = 1 / math.sqrt(inputs)
    return Layer(torch.empty(inputs, outputs).uniform_(-bound, bound), torch.empty(outputs).uniform_(-bound, bound))


class Flat(nn.Module):
    """`seq_mlp`: W one-hots → `hidden` → W × V. With no hidden layer, `bow_linear`: a bag of tokens → W × V."""

    def __init__(self, vocab: int, width: int, hidden: int | None = None) -> None:
        super().__init__()
        self.vocab = vocab
        self.hidden = random_layer(width * vocab, hidden) if hidden else None
        self.heads = nn.ModuleList(random_layer(hidden or vocab, vocab) for _ in range(width))

    def rows(self, tokens: Tensor) -> Tensor:
        """(B, W): the first layer's row for each token; with a hidden layer, each position has its own V rows."""
        if self.hidden is None:
            return tokens
        first_rows = self.vocab * torch.arange(tokens.shape[1], device=tokens.device)  # (W,)
        return (tokens + first_rows).masked_fill(tokens == PAD, PAD)

    def logits(self, rows: Tensor) -> list[Tensor]:
        """(B, V) for each position."""
        features = self.hidden(rows).relu() if self.hidden else rows
        return [head(features) for head in self.heads]

    def forward(self, tokens: Tensor) -> Tensor:
        """Logits (B, W, V)."""
        return torch.stack(self.logits(self.rows(tokens)), 1)


class Compact(nn.Module):
    """The part of an untrained `Flat` that training on `tokens` (N, W) can tell apart: about a third of its numbers.

    A row whose input never occurs gets no gradient, so it stays as it is. The tokens that never stand at some position
    share one output column there, PAD's. It starts at zero, their mean: a random one, counted so many times, would
    outweigh the others. From that start they would all get the same gradient, so training this with Adam and calling
    `write_back` equals training the whole.
    """

    def __init__(self, whole: Flat, tokens: Tensor) -> None:
        super().__init__()
        tokens = F.pad(tokens, (0, 0, 0, 1), value=PAD)  # so that PAD is row and column 0 here too
        # The first layer's rows that occur, and for each token (N, W) its place among them.
        self.used_rows, self.rows = torch.unique(whole.rows(tokens), return_inverse=True)
        # For each position: the tokens that stand there, and each sequence's token (N,) as a place among them.
        self.columns, self.targets = zip(*(torch.unique(ids, return_inverse=True) for ids in tokens.T), strict=True)

        # Given the parameters as already copied, deepcopy leaves them shared; they are all replaced below.
        self.part = copy.deepcopy(whole, {id(tensor): tensor for tensor in whole.parameters()})
        if whole.hidden:
            self.part.hidden = Layer(whole.hidden.weight.detach()[self.used_rows], whole.hidden.bias.detach().clone())
        self.part.heads = nn.ModuleList()
        self.log_counts = []  # for each position (columns,): the log of how many tokens a column stands for
        for whole_head, columns in zip(whole.heads, self.columns, strict=True):
            weight, bias = (tensor.detach().index_select(-1, columns) for tensor in whole_head.parameters())
            head = Layer(weight if whole.hidden else weight[self.used_rows], bias)
            sharing = whole.vocab - len(columns) + 1  # the tokens in column 0
            for tensor in head.parameters():
                tensor.data[..., 0] = 0
                tensor.register_hook(partial(_gradient_of_one, sharing=sharing))  # type: ignore[no-untyped-call]
            self.part.heads.append(head)
            self.log_counts.append(F.pad(bias.new_full([1], math.log(sharing)), (0, len(columns) - 1)))

    def loss(self, batch: Tensor) -> Tensor:
        """The whole model's cross-entropy over the tokens of the sequences `batch` (B,)."""
        rows: Tensor = self.rows[batch]  # (B, W)
        losses = [
            F.cross_entropy(logits + log_counts, targets[batch], ignore_index=PAD, reduction="sum")
            for logits, log_counts, targets in zip(self.part.logits(rows), self.log_counts, self.targets, strict=True)
        ]
        return torch.stack(losses).sum() / (rows != PAD).sum()

    def write_back(self, whole: Flat) -> None:
        """Give `whole` the trained values."""
        state = whole.state_dict()  # views of its parameters
        for name, trained in self.part.state_dict().items():
            if name.startswith("heads"):
                columns = self.columns[int(name.split(".")[1])]
                column_of_token = columns.new_zeros(whole.vocab)  # (V,)
                column_of_token[columns] = torch.arange(len(columns), device=columns.device)
                trained = trained[..., column_of_token]
            is_first_layer = name == "hidden.weight" or (whole.hidden is None and name.endswith("weight"))
            if is_first_layer:
                state[name][self.used_rows] = trained
            else:
                state[name].copy_(trained)


def _gradient_of_one(gradient: Tensor, sharing: int) -> Tensor:
    """The first column's gradient is that of `sharing` columns together, and Adam has to see that of one."""
    gradient[..., 0] /= sharing
    return gradient
