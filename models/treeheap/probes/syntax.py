"""Does a kernel read a dependency tree's local structure better than flat models do? (S1-SYNTAX-C01)"""

import random
from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ara_cli import probe
from treeheap.algebra.collins_duffy import common_at_root, production
from treeheap.algebra.tree import Tree as Binary
from treeheap.data import source
from treeheap.data.trees import Tree, load_trees
from treeheap.nn.heaps import Heaps
from treeheap.nn.kernel import Kernel, Stack
from treeheap.nn.sizing import matched
from treeheap.params import whole_number
from treeheap.probes import syntax_task as task
from treeheap.probes.kernel_contest import FlatTransformer, fit
from treeheap.training import count_parameters, start

# The flat models' codes for an edge:
REACH = 4  # a one-hot offset, of up to so many words either way
WAVES = 5  # and a position, as the sine and cosine of so many frequencies
EDGE_CODES = 3 * (2 * REACH + 1) + 4 * 2 * WAVES
OUTPUTS = len(task.ROLES)


class TreeReader(nn.Module):
    """A stack of kernels over the binary tree."""

    def __init__(self, width: int, hops: int, layers: int, hidden: int) -> None:
        super().__init__()
        widths = [width, *(hidden for _ in range(layers - 1)), OUTPUTS]
        self.net = Stack(*(Kernel(widths[i], widths[i + 1], hops=hops, hidden=hidden) for i in range(layers)))

    def forward(self, heaps: Heaps, heads: Tensor) -> Tensor:
        scores: Tensor = self.net(heaps)
        return scores


def flat_tokens(heaps: Heaps, heads: Tensor) -> Tensor:
    """Each word with its position and its edges to head, first child and next sibling: [B, N, D + EDGE_CODES].

    An edge is given both as an offset, which a GRU can count off, and as a position, which attention can look up.
    """
    own = torch.arange(heads.shape[1], device=heads.device).expand_as(heads)[..., None]
    ends = torch.cat([heads[..., None], heaps.children], -1)  # [B, N, 3]
    distances = (ends - own).where(ends >= 0, 0).clamp(-REACH, REACH)  # [B, N, 3]
    offsets = F.one_hot(distances + REACH, 2 * REACH + 1)
    positions = torch.cat([own, ends], -1)[..., None]  # [B, N, 4, 1]
    angles = positions * (torch.pi / 2 ** torch.arange(1, WAVES + 1, device=heads.device))
    waves = torch.cat([angles.sin(), angles.cos()], -1) * (positions >= 0)
    return torch.cat([heaps.values, offsets.flatten(2), waves.flatten(2)], -1) * heaps.present[..., None]


class GRUReader(nn.Module):
    """A two-way GRU over the words."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.embed = nn.Linear(width + EDGE_CODES, hidden)
        self.read = nn.Linear(2 * hidden, OUTPUTS)
        self.gru = nn.GRU(hidden, hidden, batch_first=True, bidirectional=True)

    def forward(self, heaps: Heaps, heads: Tensor) -> Tensor:
        states, _ = self.gru(self.embed(flat_tokens(heaps, heads)).relu())  # [B, N, 2·hidden]
        scores: Tensor = self.read(states)
        return scores


class AttentionReader(nn.Module):
    """A Transformer over the words."""

    def __init__(self, width: int, inner: int, hidden: int) -> None:
        super().__init__()
        self.net = FlatTransformer(width + EDGE_CODES, inner, hidden, OUTPUTS)

    def forward(self, heaps: Heaps, heads: Tensor) -> Tensor:
        scores: Tensor = self.net(flat_tokens(heaps, heads), heaps.present)
        return scores


def collins_duffy(train: list[Binary], roles: Tensor, test: list[Binary], decay: float) -> Tensor:
    """Kernel ridge regression on the fragments that start at the head; gives [test heads, 3].

    Heads of different productions share no such fragment, so each production is a small problem of its own.
    """
    known: defaultdict[Hashable, defaultdict[Binary, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row, tree in enumerate(train):
        known[production(tree)][tree].append(row)
    scores = torch.zeros(len(test), OUTPUTS)
    asked = defaultdict(list)
    for row, tree in enumerate(test):
        asked[production(tree)].append(row)
    for key in asked.keys() & known.keys():
        trees = list(known[key])
        rows = known[key].values()
        both = trees + [test[row] for row in asked[key]]
        norms = torch.tensor([common_at_root(tree, tree, decay) for tree in both]).sqrt()
        gram = torch.tensor([[common_at_root(a, b, decay) for b in trees] for a in both])
        gram = gram / norms[:, None] / norms[: len(trees)]
        # A tree that occurs n times is one row, with its mean answer and an nth of the ridge.
        ridge = torch.tensor([0.1 / len(same) for same in rows]).diag()
        weights = torch.linalg.solve(gram[: len(trees)] + ridge, torch.stack([roles[same].mean(0) for same in rows]))
        scores[asked[key]] = gram[len(trees) :] @ weights
    return scores


def usable_trees(trial: probe.Trial) -> tuple[list[Tree], list[Tree]]:
    """The training and test trees that are short enough, less the test trees that training shows."""
    if source.is_generated(trial):
        train_size = min(whole_number(trial, "train_size", 1), whole_number(trial, "generated_train_size", 1))
        trial = trial._replace(params=trial.params | {"train_size": train_size})
    trees = load_trees(trial)
    limit = trial.params["max_words"]
    train, test = ([tree for tree in part if len(tree.words) <= limit] for part in (trees.train, trees.test))
    if len(train) + len(test) < len(trees.train) + len(trees.test):
        probe.note(f"Sentences of more than {limit} words were left out.")
    # The split keeps the sentences apart, but no model sees the words.
    shown = {(tree.tags, tree.heads) for tree in train}
    unseen = [tree for tree in test if (tree.tags, tree.heads) not in shown]
    if len(unseen) < len(test):
        probe.note(
            f"{len(test) - len(unseen):,} of {len(test):,} test trees were left out, "
            "as a training tree has the same tags and edges."
        )
    return train, unseen


def loss(model: nn.Module, data: task.Sentences, answers: task.Answers, rows: Tensor) -> Tensor:
    """Binary cross-entropy of the three roles, over the heads of some sentences."""
    scores = model(data.heaps.select(rows), data.heads[rows])
    asked = answers.asked[rows, :, None]
    errors = F.binary_cross_entropy_with_logits(scores, answers.roles[rows], reduction="none")
    return (errors * asked).sum() / (OUTPUTS * asked.sum()).clamp(min=1)


@torch.no_grad()
def f1(model: nn.Module, data: task.Sentences, answers: task.Answers) -> float:
    """The model's macro F1 over the heads."""
    return task.macro_f1(model(*data)[answers.asked] > 0, answers.roles[answers.asked])


def main() -> None:
    """Train the kernel, the same kernel on shuffled trees, and the flat models; solve Collins–Duffy."""
    trial = probe.trial()
    params = trial.params
    device = start(trial)
    rng = random.Random(trial.seed)
    train, test = usable_trees(trial)
    length = max((len(tree.words) for tree in train + test), default=1)
    train_answers = task.answers(train, length, device)
    test_answers = task.answers(test, length, device)
    for index, (role, names) in enumerate(task.ROLES.items()):
        if not (train_answers.roles[..., index].any() and test_answers.roles[..., index].any()):
            probe.refuse(
                f"The training or the test trees of at most {params['max_words']} words have no {role} "
                f"({', '.join(sorted(names))}). Give a treebank with Universal Dependencies relations in column 8."
            )
    tags = sorted({tag for tree in train for tag, _ in task.observed(tree)})
    true_trees = [task.sentences(part, tags, length, device) for part in (train, test)]
    shuffled_trees = [
        task.sentences([task.shuffled(tree, rng) for tree in part], tags, length, device) for part in (train, test)
    ]

    width = len(tags) + 1
    kernel = partial(TreeReader, width, params["hops"], params["layers"])
    arms: dict[str, tuple[Callable[[int], nn.Module], list[task.Sentences]]] = {
        "kernel": (kernel, true_trees),
        "shuffled": (kernel, shuffled_trees),
        "gru": (partial(GRUReader, width), true_trees),
        "transformer": (partial(AttentionReader, width, params["transformer_width"]), true_trees),
    }
    metrics: dict[str, Any] = {"train_trees": len(train), "test_heads": test_answers.asked.sum()}
    for name, (build, (train_inputs, test_inputs)) in arms.items():
        model = matched(build, params["parameters"], trial.seed).to(device)
        updates = fit(trial, name, model, partial(loss, model, train_inputs, train_answers), len(train))
        scores = {"f1": f1(model, test_inputs, test_answers), "train_f1": f1(model, train_inputs, train_answers)}
        metrics[name] = scores | {"parameters": count_parameters(model), "updates": updates}
    collins_duffy_scores = collins_duffy(
        task.head_trees(train), train_answers.roles[train_answers.asked].cpu(), task.head_trees(test), params["decay"]
    )
    test_roles = test_answers.roles[test_answers.asked].cpu()  # [test heads, 3]
    metrics["collins_duffy"] = {"f1": task.macro_f1(collins_duffy_scores > 0.5, test_roles)}
    probe.report(metrics)


if __name__ == "__main__":
    main()
