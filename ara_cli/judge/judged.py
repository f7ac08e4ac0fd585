"""A version of a setting, judged, and the other ways in which its trials can be looked at."""

from dataclasses import dataclass
from functools import cached_property

from ara_cli.judge.record_rules import on_seeds
from ara_cli.judge.verdict import Judgement, Rules
from ara_cli.judge.version import Version
from ara_cli.schema.experiment import Experiment
from ara_cli.schema.record import RunRecord
from ara_cli.schema.trial import Trial


@dataclass
class Judged:
    """A setting's verdict, with all that it was made from."""

    run: RunRecord
    experiment: Experiment
    version: Version
    rules: Rules
    ready_judgement: Judgement | None = None  # for a caller that has it already

    @cached_property
    def judgement(self) -> Judgement:
        """The gates on the trials that count."""
        return self.ready_judgement or self.version.judge(self.rules, self.experiment)

    @property
    def status(self) -> str:
        return self.judgement.verdict.status

    @cached_property
    def all_trials(self) -> list[Trial]:
        """The arms' trials on every seed, exploratory and retracted ones too."""
        return self.version.of_arms(self.experiment, uncounted_too=True)

    def on_all_trials(self, seeds: list[int] | None = None) -> Judgement:
        """The same gates on `all_trials`; on `seeds` if given."""
        rules = self.rules if seeds is None else on_seeds(self.rules, seeds)
        return self.version.judge(rules, self.experiment, uncounted_too=True)

    def is_registered(self, seed: int) -> bool:
        """Whether a seed enters the verdict. A claim that names no seeds takes them all."""
        return seed in self._registered or not self._registered

    @cached_property
    def other_seeds(self) -> list[int]:
        """The seeds that are not registered, and on which every arm has a result."""
        arms: dict[int, set[str | None]] = {}
        for trial in self.all_trials:
            if trial.ending == "finished" and not self.is_registered(trial.seed):
                arms.setdefault(trial.seed, set()).add(trial.arm)
        return [seed for seed in sorted(arms) if len(arms[seed]) == len(self.rules.arms)]

    @cached_property
    def on_other_seeds(self) -> Judgement | None:
        """The gates on `other_seeds`, if there are any."""
        return self.on_all_trials(self.other_seeds) if self.other_seeds else None

    @property
    def valid_other_seeds(self) -> list[int]:
        return sorted({sample.seed for sample in self.on_other_seeds.valid}) if self.on_other_seeds else []

    @cached_property
    def _registered(self) -> set[int]:
        return set(self.rules.seeds)
