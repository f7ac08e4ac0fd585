"""One trial of a STONE-1 probe: its data, its models, and their training.

    with open_experiment(probe.trial()) as experiment:
        pretrained, _ = experiment.pretrained(codec="algebraic")
        model, outcome = experiment.retrained(pretrained, "leaf", "leaf")
        probe.report(experiment.quality(model, "leaf", "leaf"))

Beside the params of `load_pairs` it reads `dim`, `hidden`, `codec`, `batch_size`, `rate`, `pretrain_steps`,
`generated_scale`, `max_epochs` and `precision`. Claims that agree on these and on the data share pretrained models.
`retrained` also reads `arm_steps`.
"""

from __future__ import annotations

import hashlib
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any

import torch
from torch import nn

from ara_cli import probe
from treeheap.data.pairs import load_pairs
from treeheap.data.splits import whole_number
from treeheap.data.tokenizer import PAD
from treeheap.nn.codec import KINDS
from treeheap.nn.translator import Translator
from treeheap.runtime import choose_precision, start
from treeheap.stages import cached, content_key, resumable
from treeheap.stone.batches import Batches
from treeheap.stone.evaluation import HeldOut
from treeheap.stone.fitting import fit
from treeheap.stone.translation import text_metrics, translate
from treeheap.training import Outcome, Shuffled

BRANCH = "decoder.reader.branch.weight"  # the branch kernel, in an `Outcome`'s tables
MEASUREMENTS = 4  # of the validation score, evenly spaced over pretraining


class Experiment:
    """Made by `open_experiment`. Each stage of a trial needs a name of its own, since that names its checkpoint."""

    checkpoints: Path

    def __init__(self, trial: probe.Trial) -> None:
        self.trial = trial
        self.device = start(trial)
        self._stages: set[str] = set()
        self.dtype = choose_precision(trial.params["precision"], self.device)
        self.dim, self.hidden, self.batch_size = (
            whole_number(trial, name, 1) for name in ("dim", "hidden", "batch_size")
        )
        self.codec = self.choice("codec", KINDS)
        self.rate = self._positive("rate")
        self.pairs = pairs = load_pairs(trial)
        if pairs.leaves < 4:
            probe.refuse(f"With {pairs.leaves} leaves the decoder sees only the root. Set leaves to 4 or more.")
        self.train = Batches(pairs.train.source.to(self.device), pairs.train.target.to(self.device))
        self.valid, self.test = (HeldOut(split, self.device, trial.seed) for split in (pairs.valid, pairs.test))
        generated = trial.params["corpus"] == "generated" and not trial.params["data"]
        self._scale = self._positive("generated_scale") if generated else 1.0
        allowed = whole_number(trial, "max_epochs", 1) * self._rows(0).per_epoch
        planned = self.steps("pretrain_steps")
        if planned > allowed:
            self._scale *= allowed / planned
            probe.note("The corpus is small, so every stage was shortened in proportion to stay within max_epochs.")

    def choice(self, param: str, valid: Sequence[str]) -> str:
        """A param that has to be one of `valid`."""
        value = self.trial.params[param]
        if value not in valid:
            probe.refuse(f"The param {param} is {value!r}. Set it to one of: {', '.join(valid)}.")
        return str(value)

    def steps(self, param: str) -> int:
        """A param that counts updates, scaled as all such are.

        The generated corpus is easy, and gets `generated_scale` times as many. They shrink further if pretraining
        would pass `max_epochs` and overfit.
        """
        return round(whole_number(self.trial, param, 0) * self._scale)

    def key(self, *facts: object) -> str:
        """A cache key for `facts` under this trial's sources, data, seed, device and precision."""
        return content_key(self.device, self.pairs.sha256, self.trial.seed, str(self.dtype), facts)

    def pretrained(
        self,
        stage: str = "pretrain",
        *,
        mode: str = "native",
        codec: str | None = None,
        dim: int | None = None,
        hidden: int | None = None,
        steps: int | None = None,
    ) -> tuple[Translator, Outcome]:
        """A model trained from scratch, or the same from the cache. What is not given comes from the params.

        One seed gives every model the same batches and, at one size, the same start. The outcome's `measured` holds
        four points of `step`, validation `nll` and `route_mass`.
        """
        shape = self.pairs.tokenizer.vocab, dim or self.dim, hidden or self.hidden, self.pairs.leaves
        codec = codec or self.codec
        updates = self.steps("pretrain_steps") if steps is None else steps
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(self.trial.seed)
            model = Translator(*shape, codec).to(self.device)

        def make() -> dict[str, Any]:
            marks = {math.ceil(updates * part / MEASUREMENTS) for part in range(1, MEASUREMENTS + 1)}
            measure = {
                done: lambda done=done: {"step": done, **self.valid.score(model, mode)._asdict()} for done in marks
            }
            outcome = self._fit(model, mode, updates, stage, self._rows(0), measure=measure)
            return {"weights": model.state_dict(), "outcome": outcome._asdict()}

        key = self.key(shape, codec, mode, updates, self.batch_size, self.rate)
        content = cached(self.trial.cache, key, stage, make)
        model.load_state_dict(content["weights"])
        outcome = Outcome(**content["outcome"])
        if updates:
            probe.note_dead_parameters(model, outcome.dead, stage)
        return model.eval(), outcome

    def retrained(self, model: Translator, mode: str, name: str, *, freeze: bool = True) -> tuple[Translator, Outcome]:
        """A copy of the model that has gone on training in `mode`, with a new optimiser and its encoder frozen.

        Every call gets the same batches.
        """
        model = deepcopy(model)
        if freeze:
            model.encoder.requires_grad_(False)
        return model, self._fit(model, mode, self.steps("arm_steps"), f"{name} arm", self._rows(1))

    def quality(self, model: Translator, mode: str, name: str) -> dict[str, Any]:
        """The metrics of one arm. Sample translations go to `samples-<name>.txt` in the trial's folder."""
        test = self.test.score(model, mode)
        samples = self.trial.out / f"samples-{name}.txt"
        return {
            "valid_nll": self.valid.score(model, mode).nll,
            "test_nll": test.nll,
            "perplexity": float(torch.tensor(test.nll).exp()),
            **text_metrics(translate(model, mode, self.test), self.test.text, self.pairs.tokenizer, samples),
            "route_mass": test.route_mass,
        }

    def baselines(self) -> dict[str, float]:
        """The test NLL of token frequencies alone, and the share of test sources that occur in training."""
        train = self.pairs.train
        test = self.pairs.test
        # Neither figure copies the training split, which at the reported scale would take a gigabyte.
        counts = train.target.flatten().bincount(minlength=self.pairs.tokenizer.vocab)
        counts[PAD] = 0
        asked = list(map(bytes, test.source.numpy()))
        known = set(asked).intersection(map(bytes, train.source.numpy()))
        return {
            "unigram_nll": self.test.unigram_nll(counts),
            "test_overlap": probe.overlap(known, asked, "test sources"),
        }

    def _positive(self, param: str) -> float:
        value = self.trial.params[param]
        if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value < math.inf:
            probe.refuse(f"The param {param} is {value!r}. Set it to a number above 0.")
        return float(value)

    def _rows(self, phase: int) -> Shuffled:
        return Shuffled(len(self.train), self.batch_size, 2 * self.trial.seed + phase, self.device)

    def _fit(self, model: Translator, mode: str, steps: int, stage: str, rows: Shuffled, **loop: Any) -> Outcome:
        if stage in self._stages:
            raise ValueError(f"Two stages are named {stage!r}, so the second would load the first's checkpoint.")
        self._stages.add(stage)
        loop |= {"steps": steps, "stage": stage, "checkpoint": self.checkpoints / f"{stage}.pt"}
        return fit(model, mode, self.train, rows, rate=self.rate, dtype=self.dtype, **loop)


@contextmanager
def open_experiment(trial: probe.Trial) -> Iterator[Experiment]:
    """The trial's experiment. If it is killed inside the block, the same trial goes on from its checkpoints."""
    experiment = Experiment(trial)
    params = trial.params | {"data": None}  # the data count by their content, wherever the file lies
    with resumable(trial.cache, experiment.key(params)) as experiment.checkpoints:
        yield experiment


def checksum(module: nn.Module) -> str:
    """SHA-256 of the module's tensors, with their names and shapes."""
    digest = hashlib.sha256()
    for name, tensor in module.state_dict().items():
        digest.update(f"{name} {tuple(tensor.shape)}".encode())
        digest.update(tensor.cpu().contiguous().numpy().tobytes())
    return digest.hexdigest()
