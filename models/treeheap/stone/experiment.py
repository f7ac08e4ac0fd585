"""One trial of a STONE-1 probe: its data, and the training of its arms.

with open_experiment(probe.trial()) as experiment:
    leaf = experiment.retrain(experiment.pretrained(), "leaf", mode="leaf")
    probe.report({"leaf": measure(experiment, leaf)})
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any

import torch

from ara_cli import probe
from treeheap.data.pairs import load_pairs
from treeheap.data.source import is_generated
from treeheap.model_index import SavedModel, add_to_index
from treeheap.nn.codec import KINDS
from treeheap.nn.flat_translators import FLAT_MODELS, FlatTranslator
from treeheap.nn.sizing import matched
from treeheap.nn.translation_model import TranslationModel
from treeheap.nn.translator import Translator
from treeheap.params import choice, positive_number, whole_number, with_defaults
from treeheap.resuming import checkpoint_folder
from treeheap.runtime import choose_precision, start
from treeheap.stone.arm import Arm, TreeArm, save_arm
from treeheap.stone.batches import Batches
from treeheap.stone.evaluation import HeldOut
from treeheap.stone.fitting import fit, fit_flat
from treeheap.stone.pretraining import STAGE, load_pretrained, pretrained_sha256
from treeheap.training import Shuffled, count_parameters

# Beside those of `load_pairs`.
DEFAULTS = {
    "data": None,
    "corpus": "generated",
    "dim": 48,
    "hidden": 96,
    "codec": "learned",
    "batch_size": 64,
    "rate": 0.006,
    "pretrain_steps": 1600,
    "arm_steps": 400,
    "generated_scale": 0.3,
    "max_epochs": 4,
    "precision": "auto",
}
MEASUREMENTS = 4  # of the validation score, evenly spaced over a training from scratch
FROM_SCRATCH, FURTHER = 0, 1  # the two orders of batches that a seed has


class Experiment:
    """Made by `open_experiment`. Each arm needs a name of its own, since that names its files."""

    checkpoints: Path

    def __init__(self, trial: probe.Trial) -> None:
        self.trial = trial = with_defaults(trial, DEFAULTS)
        self.device = start(trial)
        self.dtype = choose_precision(trial.params["precision"], self.device)
        self.dim = whole_number(trial, "dim", 1)
        self.hidden = whole_number(trial, "hidden", 1)
        self.codec = choice(trial, "codec", KINDS)
        self.batch_size = whole_number(trial, "batch_size", 1)
        self.rate = positive_number(trial, "rate")
        self.is_generated = is_generated(trial)
        self.saved_arms: list[str] = []
        self._arm_names: set[str] = set()

        self.pairs = load_pairs(trial)
        if self.pairs.leaves < 4:
            probe.refuse(f"With {self.pairs.leaves} leaves the decoder sees only the root. Set leaves to 4 or more.")
        self.training = Batches(self.pairs.train.source.to(self.device), self.pairs.train.target.to(self.device))
        self.valid = HeldOut(self.pairs.valid, self.device, trial.seed)
        self.test = HeldOut(self.pairs.test, self.device, trial.seed)
        self.steps_per_epoch = self._rows(FROM_SCRATCH).per_epoch
        self.pretrain_steps, self.arm_steps = self._budget()

    def pretrained(self, name: str = "pretrained") -> TreeArm:
        """The native model that the params describe: that of the claim's stage `pretraining`, or else trained here."""
        if STAGE not in self.trial.params:
            return self.train(name)
        arm = load_pretrained(Path(self.trial.params[STAGE]), self.recipe())
        return arm._replace(name=name, model=arm.model.to(self.device))

    def recipe(self) -> dict[str, Any]:
        """All that decides the pretrained model, apart from the code and the machine."""
        return {
            "seed": self.trial.seed,
            "corpus or tokenizer": self.pairs.sha256,
            "number of updates": self.pretrain_steps,
            **{name: self.trial.params[name] for name in ("dim", "hidden", "codec", "batch_size", "rate", "precision")},
        }

    def train(
        self,
        name: str,
        *,
        mode: str = "native",
        codec: str | None = None,
        dim: int | None = None,
        hidden: int | None = None,
        steps: int | None = None,
    ) -> TreeArm:
        """A tree trained from scratch. What is not given comes from the params.

        One seed gives every model the same batches and, at one size, the same start. The outcome's `measured` holds
        four points of `step`, validation `nll` and `route_mass`.
        """
        model = self._new_tree(dim or self.dim, hidden or self.hidden, codec or self.codec)
        if steps is None:
            steps = self.pretrain_steps

        def validate(done: int) -> dict[str, Any]:
            return {"step": done, **self.valid.score(model, mode)._asdict()}

        marks = {math.ceil(steps * part / MEASUREMENTS) for part in range(1, MEASUREMENTS + 1)}
        measure = {done: partial(validate, done) for done in marks}
        return Arm(name, model, mode, fit(model, mode, measure=measure, **self._loop(name, steps, FROM_SCRATCH)))

    def train_flat(self, kind: str) -> Arm[FlatTranslator]:
        """One of `FLAT_MODELS`, of the tree's size, trained from scratch on the tree's batches."""
        build = partial(FLAT_MODELS[kind], self.pairs.tokenizer.vocab, self.dim, self.hidden, self.pairs.leaves)
        model = matched(build, self.tree_size(), self.trial.seed).to(self.device)
        loop = self._loop(kind, self.pretrain_steps, FROM_SCRATCH)
        return Arm(kind, model, "native", fit_flat(model, **loop))

    def tree_size(self) -> int:
        """The number of parameters of the tree that the params describe."""
        return count_parameters(self._new_tree(self.dim, self.hidden, self.codec))

    def retrain(self, arm: TreeArm, name: str, *, mode: str, freeze_encoder: bool = True) -> TreeArm:
        """A copy of the arm that has gone on training in `mode` for `arm_steps`, with a new optimiser.

        Every call gets the same batches.
        """
        model = deepcopy(arm.model)
        if freeze_encoder:
            model.encoder.requires_grad_(False)
        return Arm(name, model, mode, fit(model, mode, **self._loop(name, self.arm_steps, FURTHER)))

    def save(self, arm: Arm[TranslationModel]) -> None:
        """Leave the arm, with its tokenizer, in the trial's folder, where `treeheap.load` finds it."""
        path = self.trial.out / f"model-{arm.name}.pt"
        save_arm(path, arm, self.pairs.tokenizer)
        self.saved_arms.append(arm.name)
        corpus = Path(self.trial.params["data"] or self.trial.params["corpus"]).name
        add_to_index(SavedModel(arm.name, self.trial.seed, corpus, isinstance(arm.model, Translator), path))

    def _budget(self) -> tuple[int, int]:
        """The updates of a training from scratch, and of a further one.

        The generated corpus is easy, and gets `generated_scale` times as many. Both shrink further if the first would
        pass `max_epochs` and overfit.
        """
        pretrain_steps = whole_number(self.trial, "pretrain_steps", 0)
        arm_steps = whole_number(self.trial, "arm_steps", 0)
        scale = positive_number(self.trial, "generated_scale") if self.is_generated else 1.0
        allowed = whole_number(self.trial, "max_epochs", 1) * self.steps_per_epoch
        planned = round(pretrain_steps * scale)
        if planned > allowed:
            scale *= allowed / planned
            probe.note("Training was shortened in proportion, to make no more passes than max_epochs.")
        return round(pretrain_steps * scale), round(arm_steps * scale)

    def _new_tree(self, dim: int, hidden: int, codec: str) -> Translator:
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(self.trial.seed)
            return Translator(self.pairs.tokenizer.vocab, dim, hidden, self.pairs.leaves, codec).to(self.device)

    def _rows(self, order: int) -> Shuffled:
        return Shuffled(len(self.training), self.batch_size, 2 * self.trial.seed + order, self.device)

    def _loop(self, name: str, steps: int, order: int) -> dict[str, Any]:
        """The arguments that `fit` and `fit_flat` share."""
        if name in self._arm_names:
            raise ValueError(f"Two arms are named {name!r}, so the second would load the first's checkpoint.")
        self._arm_names.add(name)
        return {
            "pairs": self.training,
            "rows": self._rows(order),
            "rate": self.rate,
            "dtype": self.dtype,
            "steps": steps,
            "stage": name,
            "checkpoint": self.checkpoints / f"{name}.pt",
        }


@contextmanager
def open_experiment(trial: probe.Trial) -> Iterator[Experiment]:
    """The trial's experiment. If it is killed inside the block, the same trial goes on from its checkpoints."""
    experiment = Experiment(trial)
    # The data and the stage's model count by their content, since their paths may differ from run to run.
    facts = [experiment.recipe(), str(experiment.dtype), trial.params | {"data": None, STAGE: None}]
    if STAGE in trial.params:
        facts.append(pretrained_sha256(Path(trial.params[STAGE])))
    with checkpoint_folder(trial.cache, experiment.device, facts) as experiment.checkpoints:
        yield experiment
