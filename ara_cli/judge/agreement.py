"""Which trials may be judged together: results from before and after a change are never pooled."""

from collections.abc import Callable, Collection, Iterable

from ara_cli.judge.history import History, known_to
from ara_cli.schema.reads import ReadName, Reads
from ara_cli.schema.record import TrialRecord, ids_in
from ara_cli.schema.trial import Trial


def facts(reads: Reads) -> dict[ReadName, str]:
    """What can be compared between two trials. Format 1's fingerprints compare only with each other, as a whole."""
    if reads.format1:
        return {ReadName("format 1", ""): reads.format1}
    return reads.facts


def clashes(one: Reads, other: Reads) -> list[ReadName]:
    """What both read, with different content."""
    if one is other:
        return []
    theirs = facts(other)
    return [name for name, value in facts(one).items() if theirs.get(name, value) != value]


class Agreed:
    """The reads of trials that stand together."""

    def __init__(self, trials: Iterable[Trial]) -> None:
        self._values: dict[ReadName, set[str]] = {}
        self._added: set[int] = set()
        self.formats: set[bool] = set()  # whether any is of format 1, and whether any is not
        failed: dict[ReadName, set[str]] = {}
        for trial in trials:
            if trial.ending == "finished":
                self.add(trial.reads)
            else:
                for name, value in facts(trial.reads).items():
                    failed.setdefault(name, set()).add(value)
        # A trial that failed speaks for what no finished one read, so mended code is never taken for the same version.
        self._values = failed | self._values

    def add(self, reads: Reads) -> None:
        if id(reads) not in self._added:
            self._added.add(id(reads))
            self.formats.add(bool(reads.format1))
            for name, value in facts(reads).items():
                self._values.setdefault(name, set()).add(value)

    def admits(self, reads: Reads) -> bool:
        return all(value in self._values.get(name, (value,)) for name, value in facts(reads).items())


def current_for(history: History, record: TrialRecord) -> list[Trial]:
    """The trials that a record found current, and those that have come since and read the same. Oldest first.

    This rests on the ledger alone, so that every clone finds the same.
    """
    givens = [step.given for experiment in record.experiments for step in experiment.steps]
    candidates = history.trials_given(givens)
    known, outdated = known_to(record), ids_in(record.outdated)

    def was_current(trial: Trial) -> bool:
        if record.format1:
            return trial.reads.format1 == record.format1
        return trial.id[0] in known and trial.id not in outdated

    current = {trial.id: trial for trial in candidates if was_current(trial)}
    later = [trial for trial in candidates if trial.id[0] not in known and trial.id not in current]
    cited = {trial.id for trial in current.values() if trial.ending == "finished"}
    agreed = Agreed(current.values())
    for trial in later:
        holder = history.holder(trial)
        found_outdated = ids_in(holder.outdated)
        if trial.id in found_outdated or not found_outdated.isdisjoint(cited):
            continue
        # Across formats no fingerprint can be compared, so it takes a record that saw both and found both current.
        comparable = agreed.formats <= {bool(trial.reads.format1)} or bool(trial.reads.format1) in agreed.formats
        vouched = not holder.format1 and record.id in holder.earlier
        if (comparable or vouched) and agreed.admits(trial.reads):
            current[trial.id] = trial
            if trial.ending == "finished":
                agreed.add(trial.reads)
    return [trial for trial in candidates if trial.id in current]


def outdated_by_changes(
    history: History, trials: list[Trial], changed: Callable[[Trial], Collection[ReadName]]
) -> list[Trial]:
    """The trials that read something that has changed, or whose other seeds did.

    The first seed may download what the others then only read, and is outdated with them.
    """
    alike: dict[tuple[str, str, int], list[Trial]] = {}
    for trial in trials:
        alike.setdefault((trial.given, trial.id[0], id(trial.reads)), []).append(trial)
    stale: dict[str, list[Trial]] = {}
    unchanged, outdated = [], []
    for group in alike.values():
        if changed(group[0]):
            stale.setdefault(group[0].given, []).append(group[0])
            outdated += group
        else:
            unchanged.append(group)
    for group in unchanged:
        if any(_stood_together(history, group[0], other) for other in stale.get(group[0].given, ())):
            outdated += group
    return outdated


def _stood_together(history: History, one: Trial, other: Trial) -> bool:
    for trial, by in ((one, other), (other, one)):
        if trial.number in history.holder(by).outdated.get(trial.id[0], ()):
            return False
    is_a_copy = one.carried_by != other.carried_by
    is_guessed = other.reads.format1 and not one.reads.format1  # which says nothing against what was observed
    return not is_a_copy and not is_guessed and not clashes(one.reads, other.reads)


def displaced(trials: list[Trial]) -> dict[tuple[str, int], ReadName]:
    """By id, the trials that read something otherwise than a newer one did, with what that was.

    Two arms may run in two environments on purpose. So an arm's packages and private reads displace another
    arm's only where they are news: where they first appeared after the other's trial ran.
    """
    first_seen: dict[tuple[str, ReadName, str], str] = {}
    groups: dict[tuple[str, str, int], list[Trial]] = {}
    for trial in sorted(trials, key=lambda trial: trial.id):
        key = (trial.given, trial.id[0], id(trial.reads))
        if key not in groups:
            for name, value in facts(trial.reads).items():
                first_seen.setdefault((trial.given, name, value), trial.id[0])
        groups.setdefault(key, []).append(trial)

    accepted: dict[ReadName, dict[str, set[str]]] = {}  # by name and value, the steps that read it so

    def first_clash(trial: Trial) -> ReadName | None:
        for name, value in facts(trial.reads).items():
            for other_value, givens in accepted.get(name, {}).items():
                if other_value == value:
                    continue
                is_news = any(first_seen[given, name, other_value] > trial.id[0] for given in givens)
                if trial.given in givens or name.kind == "source" or is_news:
                    return name
        return None

    found: dict[tuple[str, int], ReadName] = {}
    for group in sorted(groups.values(), key=lambda group: group[-1].id, reverse=True):
        clash = first_clash(group[0])
        if clash:
            found |= {trial.id: clash for trial in group}
        elif any(trial.ending == "finished" for trial in group):
            for name, value in facts(group[0].reads).items():
                accepted.setdefault(name, {}).setdefault(value, set()).add(group[0].given)
    return found
