"""Which outputs of its stages each result followed from. A stage that runs again may give other bytes."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator

from ara_cli.judge.history import History
from ara_cli.schema.experiment import Step
from ara_cli.schema.trial import Trial

StageRun = tuple[str, int]  # what a stage is given, and its seed
Origins = dict[StageRun, set[str]]  # several outputs, where a later stage made the same bytes from each
Served = Counter[tuple[int, str]]  # by seed and `given`, how many results followed from one output


class Lineage:
    """Results that are compared with each other, and the stages behind them."""

    def __init__(
        self,
        history: History,
        of_step: Callable[[Step], list[Trial]],
        compared: Iterable[tuple[Step, int]],
        pinned: Origins | None = None,
    ) -> None:
        """`compared` are final steps, each with a seed. `pinned` outputs take the place of the newest."""
        self._history = history
        self._of_step = of_step
        self._pinned = pinned or {}
        self._made: dict[str, dict[int, list[Trial]]] = {}
        self._results = [
            (trial, self._origins(step, trial))
            for step, seed in compared
            if step.needs
            for trial in self._finished(step, seed)
        ]
        self._results.sort(key=lambda result: result[0].record)
        self.in_use = self._newest()

    def mismatched(self, leading_records: Collection[str] = ()) -> list[Trial]:
        """The results that cannot be compared with the newest, since a stage gave them other bytes.

        An output that served the very same arms and seeds is a replication, and its results stay.
        The newest is looked for among `leading_records` first.
        """
        served: dict[StageRun, dict[str, Served]] = {}
        for trial, origins in self._results:
            for stage, outputs in origins.items():
                for output in outputs:
                    served.setdefault(stage, {}).setdefault(output, Counter())[trial.seed, trial.given] += 1
        kept: Origins = {}
        for stage, newest in self._newest(leading_records).items():
            slots = {slot for output in newest for slot in served[stage][output]}
            kept[stage] = newest | {output for output, other in served[stage].items() if _replicates(other, slots)}
        return [trial for trial, origins in self._results if not _agree(origins, kept)]

    def on_pinned_outputs(self) -> set[tuple[str, int]]:
        """The `given` and the seed of each result that followed from no other bytes than the pinned ones."""
        return {(trial.given, trial.seed) for trial, origins in self._results if _agree(origins, self._pinned)}

    def to_build_on(self, stage: Step, seed: int) -> list[Trial]:
        """The trials of a stage whose output can give results that compare with the newest. The best comes last."""
        pinned = self._pinned.get((stage.given, seed))
        allowed = (trial for trial, output in self._outputs(stage, seed) if not pinned or output in pinned)
        fitting = [trial for trial in allowed if _agree(self._origins(stage, trial), self.in_use)]
        in_use = self.in_use.get((stage.given, seed), ())
        return sorted(fitting, key=lambda trial: trial.output in in_use)

    def _newest(self, leading_records: Collection[str] = ()) -> Origins:
        """For each stage and seed, what the last result that needed it followed from."""
        in_order = sorted(self._results, key=lambda result: result[0].id[0] in leading_records)
        return {stage: outputs for _, origins in in_order for stage, outputs in origins.items()} | self._pinned

    def _origins(self, step: Step, trial: Trial) -> Origins:
        """The outputs that a trial was given, and those that they were made from."""
        origins: Origins = {}
        for need in step.needs:
            seed = need.seed_for(trial.seed)
            for made, known_as in self._outputs(need, seed):
                if made.output == trial.after.get(need.stage or ""):
                    origins.setdefault((need.given, seed), set()).add(known_as)
                    for stage, outputs in self._origins(need, made).items():
                        origins.setdefault(stage, set()).update(outputs)
        return origins

    def _outputs(self, stage: Step, seed: int) -> Iterator[tuple[Trial, str]]:
        """A stage's finished trials, each with the output that it stands for."""
        known_as = ""
        for made in self._finished(stage, seed):
            # A check that passed has shown that its bytes are as good as those before.
            if not (known_as and self._history.is_a_passed_check(made.record)):
                known_as = made.output
            yield made, known_as

    def _finished(self, step: Step, seed: int) -> list[Trial]:
        """A step's finished trials that count, oldest first."""
        if step.given not in self._made:
            by_seed = self._made[step.given] = {}
            for trial in self._of_step(step):
                if trial.ending == "finished" and self._history.counts(trial):
                    by_seed.setdefault(trial.seed, []).append(trial)
        return self._made[step.given].get(seed, [])


def _agree(origins: Origins, allowed: Origins) -> bool:
    return all(outputs & allowed.get(stage, outputs) for stage, outputs in origins.items())


def _replicates(served: Served, slots: set[tuple[int, str]]) -> bool:
    """Whether an output served just these slots, and a seed's arms equally often, since those pair up in order."""
    counts = {(seed, count) for (seed, _), count in served.items()}
    return served.keys() == slots and len(counts) == len({seed for seed, _ in slots})
