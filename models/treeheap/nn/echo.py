"""The TreeHeap model of the published echo experiment. Shapes: B sequences, W leaves, D features, V tokens."""

from torch import Tensor, nn


def kernel(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    """Linear, Tanh, Linear: the published compose kernel when its widths are 2D, D, D."""
    return nn.Sequential(nn.Linear(inputs, hidden), nn.Tanh(), nn.Linear(hidden, outputs))


class KernelEcho(nn.Module):
    """Embeddings at the leaves, one compose kernel for every inner node, and one read-out from each leaf."""

    def __init__(self, vocab: int, dim: int, compose: bool = True) -> None:
        super().__init__()
        self.embed = nn.Embedding(vocab, dim)
        self.read = nn.Linear(dim, vocab)
        # Made last, so that the other parts start the same with it and without.
        self.compose = kernel(2 * dim, dim, dim) if compose else None

    def levels(self, tokens: Tensor) -> list[Tensor]:
        """The heap of tokens (B, W), leaves first: (B, W, D), (B, W/2, D), … (B, 1, D)."""
        levels = [self.embed(tokens)]
        while self.compose and levels[-1].shape[1] > 1:
            levels.append(self.compose(levels[-1].unflatten(1, (-1, 2)).flatten(2)))
        return levels

    def forward(self, tokens: Tensor) -> Tensor:
        """Logits (B, W, V). As published, the whole heap is built and only its leaves are read."""
        logits: Tensor = self.read(self.levels(tokens)[0])
        return logits
