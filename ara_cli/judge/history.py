"""A claim's records, with those of other claims that hold trials of its experiments."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from ara_cli.schema.record import (
    MAIN,
    BaseRecord,
    KeepRecord,
    Record,
    RetractionRecord,
    RunRecord,
    Setting,
    TrialRecord,
    distinct_name,
    ids_in,
)
from ara_cli.schema.trial import Trial

Anchor = RunRecord | KeepRecord  # the record that says which trials a setting's verdict rests on


class History:
    """The records of one claim, oldest first. `borrowed` are other claims' records, and the retractions of those."""

    def __init__(
        self, records: Iterable[Record], borrowed: Iterable[Record] = (), unreadable: Iterable[str] = ()
    ) -> None:
        self.records = sorted(records, key=lambda record: record.id)
        self.borrowed = sorted(borrowed, key=lambda record: record.id)
        self.unreadable = sorted(unreadable)
        self.by_id = {record.id: record for record in (*self.borrowed, *self.records)}
        self.retractions = {
            record.retracts: record for record in self.by_id.values() if isinstance(record, RetractionRecord)
        }
        self.unretracted = [record for record in self.records if record.id not in self.retractions]

    @property
    def ids(self) -> list[str]:
        """The ids of the claim's own records."""
        return sorted({*(record.id for record in self.records), *self.unreadable})

    @cached_property
    def deleted(self) -> list[str]:
        """Records that a later one names, and that are gone."""
        named: set[str] = set()
        for record in self.records:
            named.update(record.earlier)
            if isinstance(record, TrialRecord):
                named.update(record.borrowed)
        return sorted(named.difference(self.by_id, self.unreadable))

    def including(self, record: Record) -> "History":
        others = [other for other in self.records if other.id != record.id]
        return History([*others, record], self.borrowed, self.unreadable)

    def as_of(self, record: Record) -> "History":
        """What a record knew of, and itself."""
        known = known_to(record)
        own = [other for other in self.records if other.id in known]
        return History(own, [other for other in self.borrowed if other.id in known])

    @cached_property
    def settings(self) -> list[Setting]:
        """The main setting, then each other one that was run. Two branches may have given theirs the same name."""
        latest = {run.setting.key: run.setting for run in self._runs if not run.exploratory}
        settings = [Setting(name=MAIN, key=MAIN)]
        for key, setting in latest.items():
            if key != MAIN:
                name = distinct_name(setting.name, key, (other.name for other in settings))
                settings.append(setting.model_copy(update={"name": name}))
        return settings

    @cached_property
    def absent(self) -> list[RunRecord]:
        """The runs that a record cites as absent, and that still are. They have their verdicts, and no trials."""
        cited = {run.id: run for record in self._runs for run in record.absent}
        return [run for record_id, run in sorted(cited.items()) if record_id not in self.by_id]

    def runs(self, setting: str, *, exploratory: bool = False) -> list[RunRecord]:
        """A setting's runs, retracted ones too. Exploratory ones only on request."""
        return [run for run in self._runs if run.setting.key == setting and (exploratory or not run.exploratory)]

    def last(self, setting: str) -> tuple[RunRecord, Anchor] | None:
        """A setting's last run that counts, and its anchor: that run, or the last keep that carries its verdict."""
        runs = [run for run in self.runs(setting) if run.id not in self.retractions]
        if not runs:
            return None
        anchor: Anchor = runs[-1]
        for keep in self._keeps:
            if keep.id > anchor.id and keep.setting.key == setting and keep.follows in (anchor.id, anchor.format1):
                anchor = keep
        return runs[-1], anchor

    def is_own(self, record: BaseRecord) -> bool:
        """Whether a record is the claim's, and not borrowed."""
        return record.id in self._own_ids

    def counts(self, trial: Trial) -> bool:
        """Whether a trial may enter a verdict. One that is exploratory or retracted can still be bad news."""
        return trial.record not in self._uncounted

    def is_a_passed_check(self, record_id: str) -> bool:
        """Whether a record is a `keep --check` that found the same results."""
        record = self.by_id.get(record_id)
        return isinstance(record, KeepRecord) and record.checked and not record.differences

    def holder(self, trial: Trial) -> TrialRecord:
        """The record that launched a trial, or that carried it."""
        record = self.by_id[trial.id[0]]
        assert isinstance(record, TrialRecord)
        return record

    def trials_given(self, givens: Iterable[str]) -> list[Trial]:
        """Every trial that was given one of these, whatever it read, oldest first."""
        trials = [trial for given in set(givens) for trial in self._by_given.get(given, ())]
        return sorted(trials, key=lambda trial: (trial.record, trial.id))

    @cached_property
    def _own_ids(self) -> set[str]:
        return {record.id for record in self.records}

    @cached_property
    def _runs(self) -> list[RunRecord]:
        return [record for record in self.records if isinstance(record, RunRecord)]

    @cached_property
    def _keeps(self) -> list[KeepRecord]:
        return [record for record in self.unretracted if isinstance(record, KeepRecord) and not record.differences]

    @cached_property
    def _uncounted(self) -> set[str]:
        runs = (record for record in self.by_id.values() if isinstance(record, RunRecord))
        return {run.id for run in runs if run.exploratory} | set(self.retractions)

    @cached_property
    def _by_given(self) -> dict[str, list[Trial]]:
        trials = [trial for record in self.records if isinstance(record, TrialRecord) for trial in record.trials]
        for record in self.borrowed:
            if isinstance(record, TrialRecord):
                # Nobody saw what a recorded trial was given, so it speaks for its own claim only.
                trials += [trial for trial in record.trials if not trial.recorded]
        # What was carried on somebody's word speaks for that claim only.
        lent = [keep for keep in self.borrowed if self.is_a_passed_check(keep.id) and keep.id not in self.retractions]
        for keep in sorted([*self._keeps, *lent], key=lambda keep: keep.id):
            assert isinstance(keep, KeepRecord)
            trials += list(self._carried(keep, trials))
        by_given: dict[str, list[Trial]] = {}
        for trial in trials:
            by_given.setdefault(trial.given, []).append(trial)
        return by_given

    def _carried(self, keep: KeepRecord, trials: list[Trial]) -> Iterator[Trial]:
        """Copies of the trials that a keep carries, as if they had read the code of its day."""
        if keep.format1:
            cited = {trial.id for trial in trials if self._is_carried_in_format1(trial, keep)}
        else:
            cited = ids_in(keep.carried)
        at_hand = {trial.id: trial for trial in trials}
        # A copy has the same number for a claim that borrows only some of the originals.
        for number, original in enumerate(sorted(cited), len(keep.trials)):
            if original not in at_hand:
                continue
            trial = at_hand[original]
            # Format 1 could also carry a change of the command.
            given = keep.experiment.final_steps[trial.arm].given if keep.format1 else trial.given
            changes = {"carried_by": keep.id, "number": number, "given": given, "reads": keep.new_reads[given]}
            yield trial.model_copy(update=changes)

    def _is_carried_in_format1(self, trial: Trial, keep: KeepRecord) -> bool:
        if trial.reads.format1 != keep.follows:
            return False
        is_ablation = trial.given != self.holder(trial).experiment.final_steps[trial.arm].given
        return not is_ablation


def known_to(record: BaseRecord) -> set[str]:
    """The ids of the records that one was judged with, its own among them."""
    borrowed = record.borrowed if isinstance(record, TrialRecord) else []
    return {record.id, *record.earlier, *borrowed}
