"""Which outputs of its stages each result followed from. A stage that runs again may give other bytes."""

from collections import Counter
from collections.abc import Callable, Collection

from ara_cli.judge.history import History
from ara_cli.schema.experiment import Experiment, Step
from ara_cli.schema.trial import Trial

StageRun = tuple[str, int]  # what a stage is given, and its seed
Origins = dict[StageRun, set[str]]  # several outputs, where a later stage made the same bytes from each
Served = Counter[tuple[int, str]]  # by seed and `given`, how many results followed from one output


class Lineage:
    """The results of an experiment's arms on some seeds, and the stages behind them."""

    def __init__(
        self, history: History, of_step: Callable[[Step], list[Trial]], experiment: Experiment, seeds: Collection[int]
    ) -> None:
        self._history = history
        self._of_step = of_step
        self._made: dict[str, dict[int, list[Trial]]] = {}
        self._results = [
            (trial, self._origins(step, trial))
            for step in experiment.final_steps.values()
            if step.needs
            for seed in seeds
            for trial in self._finished(step, seed)
        ]
        self._results.sort(key=lambda result: result[0].record)
        self._in_use = self._newest()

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

    def to_build_on(self, stage: Step, seed: int) -> list[Trial]:
        """The trials of a stage whose output can give results that compare with the newest. The best comes last."""
        fitting = [trial for trial in self._finished(stage, seed) if _agree(self._origins(stage, trial), self._in_use)]
        in_use = self._in_use.get((stage.given, seed), ())
        return sorted(fitting, key=lambda trial: trial.output in in_use)

    def _newest(self, leading_records: Collection[str] = ()) -> Origins:
        """For each stage and seed, what the last result that needed it followed from."""
        in_order = sorted(self._results, key=lambda result: result[0].id[0] in leading_records)
        return {stage: outputs for _, origins in in_order for stage, outputs in origins.items()}

    def _origins(self, step: Step, trial: Trial) -> Origins:
        """The outputs that a trial was given, and those that they were made from."""
        origins: Origins = {}
        for need in step.needs:
            seed = need.seed_for(trial.seed)
            known_as = ""
            for made in self._finished(need, seed):
                # A check that passed has shown that its bytes are as good as those before.
                if not (known_as and self._history.is_a_passed_check(made.record)):
                    known_as = made.output
                if made.output == trial.after.get(need.stage or ""):
                    origins.setdefault((need.given, seed), set()).add(known_as)
                    for stage, outputs in self._origins(need, made).items():
                        origins.setdefault(stage, set()).update(outputs)
        return origins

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
