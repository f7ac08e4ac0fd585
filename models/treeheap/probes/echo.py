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
    return {"token": right[present].double().mean().item(), "exact": (right | ~present).all(1).double().mean().item()}


@torch.no_grad()
def score(model: nn.Module, tokens: Tensor) -> dict[str, float]:
    """The model's accuracy on windows (N, W)."""
    return accuracy(torch.cat([model(part).argmax(2) == part for part in torch.split(tokens, 300)]), tokens)


def main() -> None:
    """Train the three models on the same batches, and score each on every split."""
    trial = probe.trial()
    params, device = trial.params, start(trial)
    text, generator = load_text(trial), torch.Generator().manual_seed(trial.seed)
    learn, valid, test = (
        sentence_windows(sentences, params["shortest"], params["longest"], generator) for sentences in text[:3]
    )
    # A real shift: the test's lengths, but every token that training showed is equally likely, in any order.
    seen = torch.unique(learn[learn != PAD])
    ood = seen[torch.randint(len(seen), test.shape, generator=generator)].masked_fill(test == PAD, PAD)
    known = accuracy(torch.isin(test, seen), test)
    overlap = probe.overlap(map(tuple, learn.tolist()), map(tuple, test.tolist()), "test windows")
    learn, splits = learn.to(device), {"valid": valid.to(device), "test": test.to(device), "ood": ood.to(device)}

    batches = Shuffled(len(learn), params["batch"], trial.seed, device)
    steps = math.ceil(params["epochs"] * len(learn) / batches.size)

    def fit(name: str, model: nn.Module, loss: Callable[[Tensor], Tensor]) -> list[str]:
        return train(model, loss, batches, steps=steps, optimiser=Optimiser("adam", params["rate"]), stage=name).dead

    def measure(model: nn.Module) -> dict[str, object]:
        return {"parameters": count_parameters(model)} | {name: score(model, part) for name, part in splits.items()}

    def baseline(name: str, hidden: int | None) -> dict[str, object]:
        torch.manual_seed(trial.seed)  # so that the baselines do not depend on the tree's variant
        model = Flat(params["vocab"], learn.shape[1], hidden).to(device)
        compact = Compact(model, learn)
        fit(name, compact, compact.loss)
        compact.write_back(model)
        return measure(model)

    tree = KernelEcho(params["vocab"], params["dim"], params["compose"]).to(device)
    dead = fit(
        TREE,
        tree,
        lambda rows: F.cross_entropy(tree(learn[rows]).flatten(0, 1), learn[rows].flatten(), ignore_index=PAD),
    )
    probe.note(
        f"{known['token']:.1%} of the test tokens occur in the training windows, and the token accuracy of {TREE} is "
        f"{score(tree, splits['test'])['token']:.1%}."
    )
    probe.report(
        {
            TREE: measure(tree)
            | {
                "dead_parameters": sum(tree.get_parameter(name).numel() for name in dead),
                "train_token": score(tree, learn)["token"],
            },
            "seq_mlp": baseline("seq_mlp", params["hidden"]),
            "bow_linear": baseline("bow_linear", None),
            "seen_in_training": known,
            "test_overlap": overlap,
        }
    )


if __name__ == "__main__":
    main()
