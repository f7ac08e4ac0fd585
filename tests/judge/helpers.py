"""Claims and trials for the judge, which needs no disk."""

from ara_cli.judge.verdict import Rules
from ara_cli.schema.claim import Claim
from ara_cli.schema.items import Items, pack
from ara_cli.schema.trial import Trial


def claim_with(check, over="each", **keys):
    gates = {"g": {"check": check, "over": over}} | keys.pop("gates", {})
    return Claim.model_validate({"id": "C", "statement": "It holds.", "gates": gates, **keys})


def rules_for(check, over="each", seeds=3, arms=(None,), repeats=False, steps=(), params=None, **keys):
    """Rules with the gate `g`, on the first `seeds` seeds. `steps` are numbers of seeds too."""
    seed_steps = [list(range(step)) for step in steps]
    return Rules(claim_with(check, over, **keys), list(range(seeds)), params or {}, arms, repeats, seed_steps)


def trial(seed, metrics=None, arm=None, record="1", ending="finished", **fields):
    return Trial(record=record, seed=seed, arm=arm, ending=ending, metrics=metrics or {}, **fields)


def run(values, record="1", first_seed=0):
    """A trial that reports `x` for each value, with a loss that shows that the seed was used."""
    return [
        trial(seed, {"x": value, "loss": seed + 0.5}, record=record) for seed, value in enumerate(values, first_seed)
    ]


def items_of(keys="same", **columns):
    (count,) = {len(values) for values in columns.values()}
    packed = {name: pack([float(value) for value in values]) for name, values in columns.items()}
    return Items(count=count, keys=keys, columns=packed)
