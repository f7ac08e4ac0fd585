"""What makes a kernel's contest with flat models fair: one way to train, and the flat Transformer."""

from collections.abc import Callable

from torch import Tensor, nn

from ara_cli import probe
from treeheap.training import Optimiser, Shuffled, train


def fit(
    trial: probe.Trial, name: str, model: nn.Module, loss: Callable[[Tensor], Tensor], count: int, quiet: bool = False
) -> int:
    """Train an arm on rows 0 … count − 1, and return its updates. Of the training, only the rate is the arm's own."""
    steps = trial.params["steps"]

    def schedule(step: int) -> float:
        """Up over the first twentieth of the steps, level until half-way, then down to zero."""
        return float(min(20 * (step + 1) / steps, 1, 2 * (1 - step / steps)))

    outcome = train(
        model,
        loss,
        Shuffled(count, trial.params["batch"], trial.seed, next(model.parameters()).device),
        steps=steps,
        optimiser=Optimiser("adamw", trial.params["rates"][name], clip=1.0),
        schedule=schedule,
        stage=name,
        quiet=quiet,
    )
    return len(outcome.losses)


class FlatTransformer(nn.Module):
    """A pre-norm Transformer over tokens [B, N, inputs], which carry their own positions; gives [B, N, outputs]."""

    def __init__(self, inputs: int, width: int, hidden: int, outputs: int, layers: int = 2, heads: int = 2) -> None:
        super().__init__()
        self.embed = nn.Linear(inputs, width)
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(width, heads, hidden, dropout=0.0, batch_first=True, norm_first=True)
            for _ in range(layers)
        )
        self.read = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, outputs))

    def forward(self, tokens: Tensor, present: Tensor | None = None) -> Tensor:
        """`present` [B, N] is false for padding."""
        states: Tensor = self.embed(tokens)
        for layer in self.layers:
            states = layer(states, src_key_padding_mask=None if present is None else ~present)
        scores: Tensor = self.read(states)
        return scores
