"""Where a claim's goalposts moved after a verdict."""

from collections.abc import Sequence
from typing import NamedTuple

from ara_cli.judge.history import History
from ara_cli.judge.record_rules import goalposts_of, rules_of
from ara_cli.schema.claim import Claim
from ara_cli.schema.record import RunRecord
from ara_cli.schema.run import Run


class Amendment(NamedTuple):
    """The run that stood under the earlier goalposts, and the first under the new ones."""

    before: RunRecord
    after: RunRecord

    @property
    def moved(self) -> str:
        return moved_goalposts(self.before, self.after.claim)


def binding_runs(history: History, setting: str, remembered: Sequence[RunRecord] = ()) -> list[RunRecord]:
    """A setting's runs that can bind its goalposts, oldest first: retracted and absent ones too."""
    absent = [run for run in (*history.absent, *remembered) if run.setting.key == setting and not run.exploratory]
    return sorted([*history.runs(setting), *absent], key=lambda run: run.id)


def added_seeds(history: History, setting: str, registered: list[int]) -> list[list[int]]:
    """What `--more` has added to these registered seeds. It counts for good, whatever became of that run."""
    runs = binding_runs(history, setting)
    added = [past.added_seeds for past in runs if sorted(past.registered_seeds) == sorted(registered)]
    return max(added, key=len, default=[])


def as_registered(history: History, setting: str, run: Run) -> Run:
    """A claim's `run` without the seeds that `--more` added, if it lists them. Writing those down moves nothing."""
    runs = binding_runs(history, setting)
    if not runs or not runs[-1].added_seeds or not _went_through(runs[-1], run.registered_seeds):
        return run
    seeds = runs[-1].registered_seeds
    return run.model_copy(update={"repeats": len(seeds)} if run.repeats else {"seeds": seeds})


def _went_through(run: RunRecord, seeds: list[int]) -> bool:
    """Whether these are a run's registered seeds, as they were before or after any `--more`."""
    return sorted(seeds) in map(sorted, rules_of(run).seed_steps)


def amendments(history: History) -> dict[str, Amendment]:
    """Each amendment, by the id of the run that made it."""
    found = {}
    for setting in history.settings:
        runs = binding_runs(history, setting.key)
        hashes = [goalposts_of(run) for run in runs]
        for index in range(1, len(runs)):
            if hashes[index] != hashes[index - 1]:
                before = amended_run(runs[:index], hashes[index], runs[index].registered_seeds)
                if before:
                    found[runs[index].id] = Amendment(before, runs[index])
    return dict(sorted(found.items()))


def amended_run(runs: Sequence[RunRecord], goalposts: str, seeds: list[int]) -> RunRecord | None:
    """The one of these runs that a new run with these goalposts would amend, which takes a reason."""
    if not runs or goalposts_of(runs[-1]) == goalposts:
        return None
    for run in reversed(runs):
        if goalposts_of(run) != goalposts and _binds(run, goalposts, seeds):
            return run
    return None


def _binds(run: RunRecord, goalposts: str, seeds: list[int]) -> bool:
    """A verdict binds all goalposts. An invalid run binds the gates if it showed how any of them was going."""
    if run.verdict.status != "invalid":
        return True
    showed = any(gate.outcome == "fail" if gate.validity else gate.seeds for gate in run.verdict.gates)
    return showed and goalposts_of(run, seeds) != goalposts


def moved_goalposts(run: RunRecord, claim: Claim) -> str:
    """Which goalposts differ between a run and the claim as it is now, in words."""
    old, profile = run.claim, run.setting.profile
    moved = []
    if old.statement.split() != claim.statement.split():
        moved.append("the statement")
    moved += [f'"{name}"' for name in old.checks | claim.checks if old.checks.get(name) != claim.checks.get(name)]
    has_profile = profile is None or profile in claim.profiles
    if has_profile and not _went_through(run, claim.run_for(profile).registered_seeds):
        moved.append("the seeds")
    return ", ".join(moved) or "what the gates read"
