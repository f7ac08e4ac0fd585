"""Working out again all that a format 1 record derives: its hashes, its verdicts and its gates' figures."""

import contextlib
import hashlib
import json
import math
from collections.abc import Iterator
from typing import Any

from ara_cli.formats.format1.evaluate import Reading
from ara_cli.formats.format1.expression import lookup, parse
from ara_cli.formats.format1.verdict import GateResult, Rules, SampleCache, Trial, Verdict, holds, judge, mean_margin

# A figure is a mean of floats, and Python 3.12 changed how their sum is rounded.
_TOLERANCE = 1e-12

Content = dict[str, Any]


def problems(content: Content, earlier: list[Content], sample_cache: SampleCache | None = None) -> list[str]:
    """Sentences on what does not add up in a record; none for an honest one.

    `earlier` holds the records that it names under that key, in any order. Each of format 1 has passed `validate`.
    Pass one dict as `sample_cache` for all of a ledger's records, and no trial is read twice under the same gates.
    """
    found = []
    if "experiment" in content and _experiment_hash(content["experiment"]) != content["experiment"]["hash"]:
        found.append("its experiment does not match its hash.")
    if content["kind"] not in ("run", "audit"):
        return found
    if content["setting"].get("profile") not in (None, *content["claim"].get("profiles", {})):
        return [*found, "its claim lacks its profile."]
    rules = _rules(content)
    if _goalposts(content["claim"]["statement"], rules) != content["goalposts"]:
        found.append("its gates do not match the hash of its goalposts.")
    standing = _standing(content, earlier)
    for subject, stored, true in _verdicts(content, rules, standing, {} if sample_cache is None else sample_cache):
        if stored["status"] != true.status:
            found.append(f"it says {stored['status']}{subject}, but its metrics give {true.status}.")
        elif not _same_figures(stored.get("gates", []), true.gates):
            found.append(f"its gates' figures{subject} are not those that its metrics give.")
    return found


def _fingerprint(data: Any) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def _experiment_hash(experiment: Content) -> str:
    parts = {key: experiment.get(key, {}) for key in ("params", "arms", "env", "sources", "data")}
    parts["command"] = experiment.get("command", [])
    parts["probe"] = experiment.get("probe")
    parts["metrics"] = experiment.get("metrics")
    parts["inputs"] = {name: given["sha256"] for name, given in experiment.get("inputs", {}).items()}
    return _fingerprint(parts)


def _rules(record: Content) -> Rules:
    claim, experiment = record["claim"], record["experiment"]
    profile = claim.get("profiles", {}).get(record["setting"].get("profile"), {})
    seeds_from = profile if profile.keys() & {"seeds", "repeats"} else claim.get("run", {})
    return Rules(
        gates=claim.get("gates", {}),
        validity=claim.get("validity", {}),
        seeds=record["seeds"],
        params=experiment.get("params", {}),
        arms=list(experiment.get("arms", {})) or [None],
        repeats="repeats" in seeds_from,
    )


def _goalposts(statement: str, rules: Rules) -> str:
    params_read = {}
    for gate in (rules.gates | rules.validity).values():
        for path in parse(gate["check"]).paths("params"):
            with contextlib.suppress(KeyError):
                params_read[repr(path)] = lookup(rules.params, path)
    gates, validity = (
        sorted(_fingerprint([parse(gate["check"]), gate.get("over", "each")]) for gate in group.values())
        for group in (rules.gates, rules.validity)
    )
    return _fingerprint([statement.split(), gates, validity, params_read, sorted(rules.seeds), rules.repeats])


def _standing(record: Content, earlier: list[Content]) -> list[Content]:
    """The record and those that it knew of, oldest first, less the retracted. It could not read a later format."""
    named = set(record.get("earlier", []))
    known = {other["id"]: other for other in earlier if other["id"] in named and other["format"] == 1}
    known[record["id"]] = record
    retracted = {other["retracts"] for other in known.values() if other["kind"] == "retraction"}
    return [known[record_id] for record_id in sorted(known.keys() - retracted)]


def _verdicts(
    record: Content, rules: Rules, standing: list[Content], sample_cache: SampleCache
) -> Iterator[tuple[str, Content, Verdict]]:
    """For each verdict in the record: the words that say which it is, what is stored, and what the trials give."""
    experiment = record["experiment"]["hash"]
    trials = _trials(record) if record.get("exploratory") else _counted_trials(experiment, standing)
    yield "", record["verdict"], judge(rules, trials, sample_cache)
    for variant in record.get("variants", []):
        is_baseline = variant["experiment"] == experiment and record["axis"] != "seeds"
        variant_trials = trials if is_baseline else _audited_trials(variant["experiment"], standing)
        variant_rules = rules._replace(seeds=variant["seeds"], params=rules.params | variant.get("params", {}))
        yield f" for {variant['name']}", variant["verdict"], judge(variant_rules, variant_trials, sample_cache)


def _trials(record: Content, variants: set[str] | None = None) -> list[Trial]:
    return [
        Trial(
            place=(record["id"], position),
            seed=trial["seed"],
            arm=trial.get("arm"),
            finished=trial["ending"] == "finished",
            metrics=trial.get("metrics", {}),
        )
        for position, trial in enumerate(record.get("trials", []))
        if variants is None or trial.get("variant") in variants
    ]


def _counted_trials(experiment: str, standing: list[Content]) -> list[Trial]:
    """An experiment's own trials. Those that `ara keep` carried over stand in where it has none finished."""
    lineage = [experiment]
    for keep in (record for record in reversed(standing) if record["kind"] == "keep"):
        if keep["experiment"]["hash"] in lineage and keep["carries"] not in lineage:
            lineage.append(keep["carries"])
    by_experiment: dict[str, list[Trial]] = {hashed: [] for hashed in lineage}
    for run in standing:
        if run["kind"] == "run" and not run.get("exploratory") and run["experiment"]["hash"] in by_experiment:
            by_experiment[run["experiment"]["hash"]] += _trials(run)
    trials, *carried = by_experiment.values()
    for older in carried:
        filled = {(trial.seed, trial.arm) for trial in trials if trial.finished}
        trials = [trial for trial in older if trial.finished and (trial.seed, trial.arm) not in filled] + trials
    return trials


def _audited_trials(experiment: str, standing: list[Content]) -> list[Trial]:
    """Every trial that any audit made of this experiment."""
    trials = []
    for audit in (record for record in standing if record["kind"] == "audit"):
        names = {variant["name"] for variant in audit["variants"] if variant["experiment"] == experiment}
        trials += _trials(audit, names)
    return trials


def _same_figures(stored_gates: list[Content], true_gates: dict[str, GateResult]) -> bool:
    if {gate["name"] for gate in stored_gates} != true_gates.keys():
        return False
    for gate in stored_gates:
        true, seeds = true_gates[gate["name"]], gate.get("seeds", [])
        if gate["outcome"] != true.outcome or [result["seed"] for result in seeds] != list(true.readings):
            return False
        if not all(_same_seed_result(result, true.readings[result["seed"]]) for result in seeds):
            return False
    return True


def _same_seed_result(stored: Content, readings: list[Reading]) -> bool:
    margin = mean_margin(readings)
    return (
        stored["holds"] == holds(readings)
        and stored.get("samples", 1) == len(readings)
        and _is_average(stored.get("value"), [reading.value for reading in readings])
        and _is_average(stored.get("bound"), [reading.bound for reading in readings])
        and stored.get("margin") == (None if margin is None else float(margin))
    )


def _is_average(stored: Any, values: list[Any]) -> bool:
    """Whether a stored figure is the mean of these numbers; or else the last value, as of texts."""
    if len(set(values)) == 1 or not all(isinstance(value, float) for value in values):
        return bool(stored == values[-1])
    # The terms set the scale of the rounding, since their sum may cancel to nearly nothing.
    slack = _TOLERANCE * max(map(abs, values))
    return isinstance(stored, float) and abs(stored - math.fsum(values) / len(values)) <= slack
