"""Format 1 records as today's models. The files themselves are never rewritten."""

import math
from typing import Any

from ara_cli.formats.shared_parts import shared
from ara_cli.schema.claim import Claim
from ara_cli.schema.experiment import Experiment
from ara_cli.schema.reads import Reads
from ara_cli.schema.record import KINDS, Record

Content = dict[str, Any]

_ASKED_FOR = ("command", "probe", "params", "arms", "env", "metrics", "inputs")
_TABLES = (".csv", ".tsv", ".jsonl", ".ndjson")


def from_format1(content: Content) -> Record:
    """The record of a file that has format 1's shape."""
    fields = {key: value for key, value in content.items() if key not in ("goalposts", "outputs", "carries")}
    fields["claim"] = shared(Claim, content["claim"])
    if "experiment" not in content:
        return KINDS[content["kind"]].model_validate(fields)

    stored = content["experiment"]
    experiment = Experiment.model_validate({key: stored[key] for key in _ASKED_FOR if key in stored})
    reads = _reads(stored)
    fields |= {"experiment": experiment, "format1": stored["hash"]}
    if content["kind"] == "keep":
        fields["follows"] = content["carries"]
        fields["new_reads"] = {step.given: reads for step in experiment.steps}
        fields["uncommitted"] = list(stored.get("sources", ()))  # it did not say which, so each is looked up
        return KINDS["keep"].model_validate(fields)

    experiments: dict[str | None, Experiment] = {None: experiment}
    if content["kind"] == "audit":
        fields["variants"] = [_variant(variant, stored) for variant in content["variants"]]
        experiments |= {variant["name"]: experiment.varied(variant["params"], {}) for variant in fields["variants"]}
    fields["verdict"] = _verdict(content["verdict"])
    fields["trials"] = [
        _trial(trial, content, experiments[trial.get("variant")]) | {"number": number, "reads": reads}
        for number, trial in enumerate(content.get("trials", ()))
    ]
    return KINDS[content["kind"]].model_validate(fields)


def _reads(experiment: Content) -> Reads:
    """An experiment's sources and named data stand for what its trials read."""
    data = experiment.get("data", {})
    return Reads(
        sources=experiment.get("sources", {}) | data,
        package_root=experiment.get("package_root"),
        roots=experiment.get("roots", []),
        format1=experiment["hash"],
        format1_data=list(data),
    )


def _trial(trial: Content, record: Content, experiment: Experiment) -> Content:
    machine = record.get("machine", {})
    added: Content = {
        "record": record["id"],
        "given": experiment.final_steps[trial.get("arm")].given,
        "hardware": ", ".join(filter(None, [machine.get("cpu") or machine.get("system"), machine.get("gpu")])),
    }
    if trial["ending"] == "crashed":
        added["exception"] = trial.get("detail", "").partition(",")[0]
    if (experiment.metrics or "").lower().endswith(_TABLES):
        # Only each column's last value was kept, which must not be taken for the whole column.
        added["series"] = {
            name: None for name, value in trial.get("metrics", {}).items() if not isinstance(value, list)
        }
    return trial | added


def _variant(variant: Content, baseline: Content) -> Content:
    params = variant.get("params", {})
    if variant["experiment"] == baseline["hash"]:
        # It may name the claim's own input, which is no change.
        params = {name: value for name, value in params.items() if name not in baseline.get("inputs", {})}
    return {
        "name": variant["name"],
        "params": params,
        "seeds": variant["seeds"],
        "verdict": _verdict(variant["verdict"]),
    }


def _verdict(verdict: Content) -> Content:
    return verdict | {"gates": [_gate(gate) for gate in verdict.get("gates", ())]}


def _gate(gate: Content) -> Content:
    """Format 1's interval is of the margin, the distance from the threshold, so that is the effect."""
    if "interval" not in gate:
        return gate
    return gate | {
        "measures": "the margin",
        "effect": math.fsum(gate["interval"]) / 2,
        "thresholds": [{"comparison": ">=", "value": 0}],
        "level": 0.95,
        "method": "t",
    }
