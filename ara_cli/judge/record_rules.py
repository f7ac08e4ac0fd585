"""The rules that a record was judged by."""

from ara_cli.judge.goalposts import goalposts
from ara_cli.judge.verdict import Rules
from ara_cli.schema.claim import Claim
from ara_cli.schema.experiment import Experiment
from ara_cli.schema.record import Setting, TrialRecord


def make_rules(
    claim: Claim, setting: Setting, experiment: Experiment, registered: list[int], added: list[list[int]]
) -> Rules:
    """The rules for an experiment, on its registered seeds and those that each `--more` added."""
    steps = [registered]
    for seeds in added:
        steps.append(steps[-1] + seeds)
    repeats = is_repeated(claim, setting)
    return Rules(claim, steps[-1], experiment.params, experiment.arm_names, repeats, seed_steps=tuple(steps))


def rules_of(record: TrialRecord, claim: Claim | None = None) -> Rules:
    """A record's rules, under the claim as it was unless another is given."""
    claim = claim or record.claim
    return make_rules(claim, record.setting, record.experiment, record.registered_seeds, record.added_seeds)


def on_seeds(rules: Rules, seeds: list[int]) -> Rules:
    """The same gates on other seeds, all looked at together."""
    return Rules(rules.claim, seeds, rules.params, rules.arms, rules.repeats)


def goalposts_of(record: TrialRecord, seeds: list[int] | None = None) -> str:
    """The hash of a record's goalposts; with `seeds`, of what they would be on those."""
    seeds = record.registered_seeds if seeds is None else seeds
    return goalposts(record.claim, record.experiment.params, seeds, is_repeated(record.claim, record.setting))


def is_repeated(claim: Claim, setting: Setting) -> bool:
    """Whether the seeds only number the repeats of a measurement."""
    return claim.run_for(setting.profile).repeats is not None
