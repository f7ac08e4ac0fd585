"""The experiment's side of the trial protocol. Standard library only, so it can be copied into any environment.

    from ara_cli import probe

    trial = probe.trial()
    with probe.watch_gradients(model):
        for step in range(1, steps + 1):
            ...
            probe.progress("train", step, steps, loss=loss)
    probe.report({"accuracy": accuracy})

Outside `ara` the same script still runs: the seed is 0, there are no params, and `report` prints.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, SupportsFloat


class Trial(NamedTuple):
    """What `ara` hands to one process."""

    seed: int
    params: dict[str, Any]  # params, and the paths of the inputs
    out: Path  # an empty folder
    cache: Path  # lasts between runs, and is shared by all trials of the project
    device: str  # auto, cpu or cuda


def trial() -> Trial:
    """This process's seed, params and folders."""
    env = os.environ
    params = json.loads(Path(env["ARA_PARAMS"]).read_bytes()) if "ARA_PARAMS" in env else {}
    out, cache = Path(env.get("ARA_OUT", ".")), Path(env.get("ARA_CACHE", ".ara/cache"))
    return Trial(int(env.get("ARA_SEED", "0")), params, out, cache, env.get("ARA_DEVICE", "auto"))


def progress(stage: str, step: int, total: int | None = None, **values: SupportsFloat) -> None:
    """Move the progress bar. Each of `values`, such as `loss=`, becomes a curve."""
    point = {"stage": stage, "step": step, "total": total} | {name: float(value) for name, value in values.items()}
    _write("progress.jsonl", json.dumps(point) + "\n", "a")


def report(metrics: Mapping[str, Any]) -> None:
    """Hand in the trial's metrics. Tensors and arrays become numbers and lists."""
    text = json.dumps(metrics, default=lambda value: value.tolist())
    if not _write("metrics.json", text):
        print(text)


def label(text: str) -> None:
    """Put a word or two, such as `synthetic data`, beside the claim's status."""
    _find("labels", text)


def note(text: str) -> None:
    """Add a sentence to the claim's scope notes. It is published."""
    _find("notes", text)


def sample(text: str) -> None:
    """Show one of the model's outputs on the claim's page. The first five are published, up to 500 characters each."""
    _find("samples", text)


def environment(**facts: str | int) -> None:
    """Record what only the trial knows of where it ran, such as `gpu=`, `threads=` or `precision=`."""
    _write("environment.json", json.dumps(_read("environment.json") | facts))


def refuse(message: str) -> NoReturn:
    """Reject the trial's input. `ara` prints the message and exits with status 2; it is no evidence on the claim."""
    _write("refusal.txt", message)
    print(message, file=sys.stderr)
    raise SystemExit(2)


@contextmanager
def watch_gradients(model: Any, name: str = "the model", *, quiet: bool = False) -> Iterator[list[str]]:
    """Find the trainable parameters of a torch module that never get a non-zero gradient inside the block.

    The yielded list holds the names of those that have had none so far; at the end they are noted as a finding,
    unless `quiet`. A parameter's hook goes with its first gradient, so a healthy model pays for one step only.
    """
    trainable = {key: tensor for key, tensor in model.named_parameters() if tensor.requires_grad}
    dead = list(trainable)

    def seen(key: str, tensor: Any) -> None:
        grad = tensor.grad
        if grad is not None and bool((grad.coalesce().values() if grad.is_sparse else grad).any()):
            dead.remove(key)
            hooks.pop(key).remove()

    hooks = {key: tensor.register_post_accumulate_grad_hook(partial(seen, key)) for key, tensor in trainable.items()}
    try:
        yield dead
    finally:
        for hook in hooks.values():
            hook.remove()
    if not quiet:
        note_dead_parameters(model, dead, name)


def note_dead_parameters(model: Any, dead: list[str], name: str = "the model") -> None:
    """Word the finding of `watch_gradients`, for training that was watched in several parts."""
    if dead:
        sizes = {key: tensor.numel() for key, tensor in model.named_parameters()}
        count = f"{sum(sizes[key] for key in dead):,} of {sum(sizes.values()):,} parameters"
        note(f"In {name}, {count} never got a gradient: {', '.join(dead)}.")


def overlap(train: Iterable[Hashable], test: Iterable[Hashable], name: str = "test items") -> float:
    """The share of test items that also occur in training. Any overlap is noted as a finding."""
    known = set(train)
    found = [item in known for item in test]
    if any(found):
        note(f"{sum(found):,} of {len(found):,} {name} also occur in the training data.")
    return sum(found) / max(len(found), 1)


def _find(kind: str, text: str) -> None:
    findings = _read("findings.json")
    if text not in findings.setdefault(kind, []):
        findings[kind].append(text)
    if not _write("findings.json", json.dumps(findings)):
        print(text, file=sys.stderr)


def _read(name: str) -> dict[str, Any]:
    path = Path(os.environ.get("ARA_OUT", ""), name)
    return dict(json.loads(path.read_bytes())) if "ARA_OUT" in os.environ and path.exists() else {}


def _write(name: str, text: str, mode: str = "w") -> bool:
    if "ARA_OUT" not in os.environ:
        return False
    with Path(os.environ["ARA_OUT"], name).open(mode, encoding="utf-8") as file:
        file.write(text)
    return True
