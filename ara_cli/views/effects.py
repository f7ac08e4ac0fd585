"""A gate's effect and its thresholds in words, each apart from the other. `ara status` imports it: keep it light."""

from ara_cli.ledger.gate_summary import GateSummary
from ara_cli.views.number_format import number, uncrossed

USUAL_LEVEL = 0.95
_SIGNS = {">=": "≥", "<=": "≤"}


def estimate(gate: GateSummary, digits: int = 4) -> str:
    """The effect, such as `0.02`; nothing for a gate that has none."""
    if gate.effect is None:
        return ""
    value = uncrossed(gate.effect, list(gate.thresholds.values()), digits)
    return f"std {value}" if gate.over == "std" else value


def interval(gate: GateSummary) -> str:
    """The effect's interval with its level, such as `95%: 0.01 to 0.03`; nothing if there is none."""
    return f"{level(gate.level)}: {' to '.join(_ends(gate, 3))}" if gate.interval and gate.level else ""


def level(share: float) -> str:
    """An interval's level, such as `98.75%`, and never rounded up to 100%."""
    return f"{uncrossed(100 * share, [100])}%"


def needs(gate: GateSummary) -> str:
    """What the gate asks of its effect, such as `≥ 0.01`."""
    limits = [f"{_SIGNS.get(sign, sign)} {number(value, 15)}" for sign, value in gate.thresholds.items()]
    return " and ".join(limits)


def measured(gate: GateSummary) -> str:
    """The effect with its interval, such as `0.02 [0.01, 0.03]`. The level is named unless it is 95%."""
    text = estimate(gate, 3)
    if gate.interval and gate.level:
        text += f" [{', '.join(_ends(gate, 2))}]"
        if abs(gate.level - USUAL_LEVEL) > 1e-9:
            text += f" at {level(gate.level)}"
    return text


def brief(gate: GateSummary, *, crowded: bool = False) -> str:
    """All of it in a few words, such as `0.02 [0.01, 0.03], needs ≥ 0.1`.

    Where it is `crowded`, a plain gate goes without its interval, which decides nothing.
    """
    seeds = f"holds on {gate.holds_on:,} of {gate.seeds:,}"
    if gate.effect is None:
        return seeds if gate.seeds and gate.over == "each" else gate.outcome
    parts = [estimate(gate, 3) if crowded and gate.over == "each" else measured(gate), f"needs {needs(gate)}"]
    if gate.over == "each" and 0 < gate.holds_on < gate.seeds:
        parts.append(seeds)
    return ", ".join(parts)


def _ends(gate: GateSummary, digits: int) -> list[str]:
    """An interval's ends, with enough digits to stay on their sides of the effect and of the thresholds."""
    return [uncrossed(end, [gate.effect, *gate.thresholds.values()], digits) for end in gate.interval or ()]
