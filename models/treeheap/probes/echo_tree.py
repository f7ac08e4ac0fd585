"""Echo read through the tree, against a pointer, a GRU and a Transformer of its size, on the tasks in the params."""

from collections.abc import Callable
from functools import partial

import torch
import torch.nn.functional as F
from torch import Tensor

from ara_cli import probe
from treeheap.data.echo_tasks import Questions, ask
from treeheap.data.text import load_text
from treeheap.data.tokenizer import PAD
from treeheap.data.windows import running_windows, unseen_windows
from treeheap.nn.echo_readers import EchoModel, Pointer, Recurrent, Transformer, TreeEcho
from treeheap.nn.sizing import matched
from treeheap.training import Optimiser, count_parameters, start, train


def loss(model: EchoModel, batch: Questions) -> Tensor:
    """Cross-entropy: half over the positions that are asked for, and half over those of them that are scored."""
    asked = batch.answer != PAD
    losses = F.cross_entropy(model(batch.shown, asked).flatten(0, 1), batch.answer.flatten(), reduction="none")
    weights = asked / asked.sum() + batch.scored / batch.scored.sum().clamp(min=1)  # (B, W)
    return losses @ weights.flatten() / 2


@torch.no_grad()
def score(model: EchoModel, tests: dict[str, Questions]) -> dict[str, object]:
    """Each task's accuracy at its scored positions; and, averaged over the tasks, the share of wholly right answers."""
    accuracy = {}
    exact = []
    for name, (shown, answer, scored) in tests.items():
        right = model(shown, answer != PAD).argmax(2) == answer
        accuracy[name] = right[scored].double().mean()
        exact.append((right | (answer == PAD)).all(1).double().mean())
    return {"parameters": count_parameters(model), "accuracy": accuracy, "exact": torch.stack(exact).mean()}


def main() -> None:
    """Train each model on the same batches, which take the tasks in turn."""
    trial = probe.trial()
    params = trial.params
    device = start(trial)
    tasks = params["tasks"]
    steps = params["steps"]
    size = params["batch"]
    text = load_text(trial)
    generator = torch.Generator().manual_seed(trial.seed)

    def draw_windows(sentences: list[list[int]], count: int) -> dict[str, Tensor]:
        return {
            name: running_windows(sentences, count, shortest, longest, generator)
            for name, (_, shortest, longest) in tasks.items()
        }

    def questions(name: str, windows: Tensor) -> Questions:
        kind = tasks[name][0]
        return Questions(*(part.to(device) for part in ask(kind, windows, generator)))

    train_windows = draw_windows(text.train, size * (steps // len(tasks) + 1))
    test_windows = unseen_windows(draw_windows(text.test, params["test_windows"]), train_windows.values())
    tests = {name: questions(name, windows) for name, windows in test_windows.items()}
    by_task = [questions(name, windows) for name, windows in train_windows.items()]

    def batch(step: int) -> Questions:
        number, task = divmod(step, len(by_task))
        return Questions(*(part[number * size : (number + 1) * size] for part in by_task[task]))

    def schedule(step: int) -> float:
        return float(min((step + 1) / (0.05 * steps), 1 - step / steps))  # a short warm-up, then down to zero

    vocab = params["vocab"]
    dim = params["dim"]
    width = max(test.shown.shape[1] for test in tests.values())
    tree = TreeEcho(vocab, dim)
    baselines: dict[str, Callable[[int], EchoModel]] = {
        "gru": partial(Recurrent, vocab, dim),
        "transformer": partial(Transformer, vocab, dim, width=width),
        "pointer": partial(Pointer, vocab, dim, width=width),
    }
    models: dict[str, EchoModel] = {"tree": tree}
    for name, build in baselines.items():
        models[name] = matched(build, count_parameters(tree), trial.seed)

    metrics: dict[str, object] = {}
    for name, model in models.items():
        optimiser = Optimiser("adam", params[f"{name}_rate"], clip=1.0)
        outcome = train(
            model.to(device),
            partial(loss, model),
            batch,
            steps=steps,
            optimiser=optimiser,
            stage=name,
            schedule=schedule,
        )
        metrics[name] = score(model, tests) | {"updates": len(outcome.losses)}

    counts = [count_parameters(model) for model in models.values()]
    # The accuracy of always answering the commonest token, on the task where that does best.
    guess = max(test.answer[test.scored].bincount().max().item() / test.scored.sum().item() for test in tests.values())
    probe.report(metrics | {"size_ratio": max(counts) / min(counts), "guess": guess})


if __name__ == "__main__":
    main()
