"""A judged gate in words: its value on each seed, where a value came from, and what would decide it."""

import shlex
from typing import NamedTuple

from ara_cli.schema.expression import parse
from ara_cli.schema.record import Setting
from ara_cli.schema.verdict import Advice, GateResult, SeedResult, Verdict
from ara_cli.views import number_format
from ara_cli.views.words import count, some

LISTED_SEEDS = 6
_WHY_UNDECIDED = {
    "too close": "its effect is so close to the threshold that no number of seeds or items would decide it",
    "no spread": "every value is the same, which gives no interval. A plain gate fits such a metric",
    "single seed": "one seed gives no interval",
    "seed unused": "every seed gave the same figures, so they are one sample. Make the script use its seed",
    "diverged": "a trial gave it a number that is not finite",
}


class SeedValue(NamedTuple):
    text: str
    fails: bool = False


def seeds_heading(verdict: Verdict) -> str:
    """What stands above the gates' values on each seed."""
    seeds = list(dict.fromkeys(seed.seed for gate in verdict.gates for seed in gate.seeds))
    if len(seeds) > LISTED_SEEDS:
        return count(len(seeds), verdict.unit)
    noun = verdict.unit.capitalize() if len(seeds) == 1 else f"{verdict.unit.capitalize()}s"
    return f"{noun} {', '.join(map(str, seeds))}"


def seed_values(gate: GateResult, verdict: Verdict) -> list[SeedValue]:
    """A gate on each seed under `seeds_heading`; on more than can be listed, its range and where it fails."""
    seeds = list(dict.fromkeys(seed.seed for other in verdict.gates for seed in other.seeds))
    if not gate.seeds:
        return []
    if len(seeds) > LISTED_SEEDS:
        return [SeedValue(_many_seeds(gate, verdict.unit))]
    values = {}
    for seed in gate.seeds:
        text = value_on(gate, seed)
        if seed.holds is None and seed.value is not None and gate.over == "each":
            text += " (repeats disagree)"
        # One seed on the wrong side is no failure of a gate that an interval decides.
        fails = seed.holds is False and gate.over == "each"
        values[seed.seed] = SeedValue(f"{text} ✗" if fails else text, fails)
    return [values.get(seed, SeedValue("none")) for seed in seeds]


def value_on(gate: GateResult, seed: SeedResult) -> str:
    """A gate's effect on one seed. Of a gate without one, its measured side, and the other if that is measured too."""
    if seed.effect is not None and gate.thresholds:
        thresholds = [] if gate.over == "std" else [threshold.value for threshold in gate.thresholds]
        return number_format.uncrossed(seed.effect, thresholds)
    if isinstance(seed.value, str) and seed.holds:
        return "true"
    is_spelt_out = not all([*side.paths("metrics"), *side.paths("params")] for side in parse(gate.check).args)
    if is_spelt_out or not (isinstance(seed.value, float) and isinstance(seed.bound, float)):
        return number_format.seed_value(seed)
    return " vs ".join(number_format.pair(seed.value, seed.bound))


def judged_on(gate: GateResult, unit: str) -> str:
    """What has to meet the threshold."""
    if gate.over == "items":
        return f"over {count(gate.items, 'item')}" if gate.items else "over the items"
    return {"each": f"on every {unit}", "mean": "over the mean", "std": "of the spread"}[gate.over]


def rearranged(gate: GateResult) -> str:
    """What the effect is of, where the check does not plainly show it."""
    is_plain = "".join(gate.measures.split()) in "".join(gate.check.split())
    return "" if is_plain else gate.measures


def remarks(verdict: Verdict, more: str) -> list[str]:
    """Sentences for below the gates: the rows that values came from, and advice. `more` is from `more_command`."""
    rows = {name: numbers for gate in verdict.gates for name, numbers in gate.rows.items()}
    found = [
        f"{name} was read in row {some(list(map(str, numbers)))} of its table, as the later rows have none."
        for name, numbers in rows.items()
    ]
    if verdict.status == "inconclusive":
        found += [f"{gate.name} is undecided: {_advice(gate.advice, more)}" for gate in verdict.gates if gate.advice]
    return found


def more_command(claim_id: str, setting: Setting) -> str:
    """The command that adds seeds to a setting."""
    words = ["ara", "run", claim_id]
    if setting.profile:
        words += ["--profile", setting.profile]
    for name in setting.inputs:
        words += ["--input", f"{name}=PATH"]
    return shlex.join([*words, "--more"])


def _advice(advice: Advice, more: str) -> str:
    if advice.kind == "single seed" and more:
        return f"{_WHY_UNDECIDED[advice.kind]}. Add more: {more}"
    if advice.kind != "more":
        return f"{_WHY_UNDECIDED[advice.kind]}."
    amounts = [count(amount, noun) for amount, noun in ((advice.seeds, "seed"), (advice.items, "item")) if amount]
    sentence = f"about {' and '.join(amounts)} in all would decide it, if the effect stays as it is."
    return f"{sentence} Add seeds: {more}" if advice.seeds and more else sentence


def _many_seeds(gate: GateResult, unit: str) -> str:
    parts = []
    measured = [seed for seed in gate.seeds if seed.effect is not None]
    if measured:
        measured.sort(key=lambda seed: seed.effect or 0)
        parts.append(f"{value_on(gate, measured[0])} to {value_on(gate, measured[-1])}")
    if gate.over == "each":
        failing = [f"{seed.seed} ({value_on(gate, seed)})" for seed in gate.seeds if not seed.holds]
        parts.append(f"holds on {len(gate.seeds) - len(failing):,}")
        if failing:
            parts.append(f"not on {unit} {some(failing, 6)}")
    return "; ".join(parts)
