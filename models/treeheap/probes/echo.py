"""The published echo experiment: three models read short windows of English BPE tokens back."""

import math
from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ara_cli import probe
from treeheap.data.text import load_text
from treeheap.data.tokenizer import PAD
from treeheap.data.windows import sentence_windows
from treeheap.nn.echo import KernelEcho
from treeheap.nn.echo_flat import Compact, Flat
from treeheap.training import Optimiser, Shuffled, count_parameters, start, train

TREE = "treeheap_kernel_echo"


def accuracy(right: Tensor, tokens: Tensor) -> dict[str, float]:
    """The share of the tokens (N, W) that `right` marks, and of the windows in which it marks them all."""
    present = tokens != PAD
    wholly_right = (right | ~present).all(1)  # (N,)
    return {"token": right[present].double().mean().item(), "exact": wholly_right.double().mean().item()}


@torch.no_grad()
def score(model: nn.Module, tokens: Tensor) -> dict[str, float]:
    """The model's accuracy on windows (N, W)."""
    right = torch.cat([model(part).argmax(2) == part for part in torch.split(tokens, 300)])  # (N, W)
    return accuracy(right, tokens)


def main() -> None:
    """Train the three models on the same batches, and score each on every split."""
    trial = probe.trial()
    params = trial.params
    device = start(trial)
    text = load_text(trial)
    generator = torch.Generator().manual_seed(trial.seed)
    training, valid, test = (
        sentence_windows(sentences, params["shortest"], params["longest"], generator)
        for sentences in (text.train, text.valid, text.test)
    )
    # A real shift: the test's lengths, but every token that training showed is equally likely, in any order.
    seen = torch.unique(training[training != PAD])
    ood = seen[torch.randint(len(seen), test.shape, generator=generator)].masked_fill(test == PAD, PAD)
    known = accuracy(torch.isin(test, seen), test)
    overlap = probe.overlap(map(tuple, training.tolist()), map(tuple, test.tolist()), "test windows")
    training = training.to(device)
    splits = {"valid": valid.to(device), "test": test.to(device), "ood": ood.to(device)}

    batches = Shuffled(len(training), params["batch"], trial.seed, device)
    steps = math.ceil(params["epochs"] * len(training) / batches.size)

    def fit(name: str, model: nn.Module, loss: Callable[[Tensor], Tensor]) -> list[str]:
        """Train, and return the parameters that never got a gradient."""
        return train(model, loss, batches, steps=steps, optimiser=Optimiser("adam", params["rate"]), stage=name).dead

    def measure(model: nn.Module) -> dict[str, object]:
        return {"parameters": count_parameters(model)} | {name: score(model, part) for name, part in splits.items()}

    def baseline(name: str, hidden: int | None) -> dict[str, object]:
        torch.manual_seed(trial.seed)  # so that the baselines do not depend on the tree's variant
        model = Flat(params["vocab"], training.shape[1], hidden).to(device)
        compact = Compact(model, training)
        fit(name, compact, compact.loss)
        compact.write_back(model)
        return measure(model)

    tree = KernelEcho(params["vocab"], params["dim"], params["compose"]).to(device)

    def tree_loss(rows: Tensor) -> Tensor:
        windows = training[rows]  # (B, W)
        return F.cross_entropy(tree(windows).flatten(0, 1), windows.flatten(), ignore_index=PAD)

    dead = fit(TREE, tree, tree_loss)
    tree_metrics = measure(tree)
    tree_metrics["dead_parameters"] = sum(tree.get_parameter(name).numel() for name in dead)
    tree_metrics["train_token"] = score(tree, training)["token"]
    probe.note(
        f"{known['token']:.1%} of the test tokens occur in the training windows, and the token accuracy of {TREE} is "
        f"{score(tree, splits['test'])['token']:.1%}."
    )
    probe.report(
        {
            TREE: tree_metrics,
            "seq_mlp": baseline("seq_mlp", params["hidden"]),
            "bow_linear": baseline("bow_linear", None),
            "seen_in_training": known,
            "test_overlap": overlap,
        }
    )


if __name__ == "__main__":
    main()
