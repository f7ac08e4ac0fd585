"""How often a sweep makes a false claim look supported, simulated through the real engine.

    python benchmarks/sweeps.py [STUDIES]

In each study a method has 20 grid points, and every one is exactly as good as the baseline: each score is an
independent draw from one normal distribution. So every gate that says "the method is better" is false.
The same scores are also judged by plain arithmetic, which checks the engine and is quick enough for many more studies.
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import product
from pathlib import Path
from typing import Any

import ara_cli

POINTS = list(range(20))
SEEDS = [0, 1, 2]
TUNING_SEED = 10_000  # the one that ara takes by default

# The sweep selects by the very number that the gates read, which is the worst case.
DESIGNS: dict[str, dict[str, Any]] = {
    "no-sweep": {},
    "sweep": {"sweep": {"ours": {"point": POINTS}}, "select": {"max": "score"}},
    # The control: this design does favour the method, and the simulation has to be able to see that.
    "tuned-on-the-judged-seeds": {"sweep": {"ours": {"point": POINTS}}, "select": {"max": "score", "seeds": SEEDS}},
}
CONTROL_EVERY = 5  # it launches three times as much, and its effect is large
ARITHMETIC_FACTOR = 50
T_FOR_THREE_SEEDS = 4.302653  # the 97.5% point of Student's t with two degrees of freedom
GATES = {
    "interval": {"check": "ours.score - base.score > 0", "over": "mean"},
    "plain": "ours.score > base.score",
}
LOOK_UP = """$1 == trial { print "{\\"score\\": " $2 "}" }\n"""
GIT_SETTINGS = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_AUTHOR_NAME": "Simulation",
    "GIT_AUTHOR_EMAIL": "simulation@example.org",
    "GIT_COMMITTER_NAME": "Simulation",
    "GIT_COMMITTER_EMAIL": "simulation@example.org",
}


Scores = dict[tuple[str, int, int], float]  # by model, point and seed


def draw_scores(name: str, number: int) -> Scores:
    noise = random.Random(f"{name} {number}")
    trials = product(("ours", "base"), POINTS, (*SEEDS, TUNING_SEED))
    return {trial: round(noise.gauss(0, 1), 6) for trial in trials}


def make_project(root: Path, design: dict[str, Any], scores: Scores) -> None:
    """Commit the table of scores, the awk program that looks one up, and the claim."""
    rows = [f"{model}/{point}/{seed} {score:.6f}\n" for (model, point, seed), score in scores.items()]
    (root / "scores.txt").write_text("".join(rows))
    (root / "look_up.awk").write_text(LOOK_UP)
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Add the experiment"]):
        subprocess.run(["git", *command], cwd=root, check=True)
    (root / "claims").mkdir()
    run = {
        "command": "awk -v trial={model}/{point}/{seed} -f look_up.awk scores.txt",
        "metrics": "stdout",
        "params": {"point": 0},
        "arms": {"ours": {"model": "ours"}, "base": {"model": "base"}},
        "seeds": SEEDS,
    }
    ara_cli.open(root).add_claim({"id": "C1", "statement": "Ours is better.", "gates": GATES, "run": run | design})


def through_the_engine(name: str, number: int) -> list[str]:
    """Run one study. Returns the gates that passed, and `warned` if the claim got a warning."""
    with tempfile.TemporaryDirectory() as folder:
        make_project(Path(folder), DESIGNS[name], draw_scores(name, number))
        result = ara_cli.open(folder).run("C1")
    if result.status == "invalid":
        raise SystemExit(f"Study {number} of {name} was invalid: {result.faults}")
    seen = [gate.name for gate in result.gates if gate.outcome == "pass"]
    if result.warnings:
        seen.append("warned")
    return seen


def by_arithmetic(name: str, number: int) -> list[str]:
    """The gates that should pass in one study, worked out without ara."""
    scores, design = draw_scores(name, number), DESIGNS[name]
    winner = 0
    if design:
        tuning_seeds = design["select"].get("seeds", [TUNING_SEED])
        winner = max(POINTS, key=lambda point: sum(scores["ours", point, seed] for seed in tuning_seeds))
    margins = [scores["ours", winner, seed] - scores["base", 0, seed] for seed in SEEDS]
    half_width = T_FOR_THREE_SEEDS * statistics.stdev(margins) / len(margins) ** 0.5
    passes = {"interval": statistics.mean(margins) > half_width, "plain": min(margins) > 0}
    return [gate for gate, passed in passes.items() if passed]


def main(studies: int) -> None:
    os.environ.update(GIT_SETTINGS)
    print("| Design | Judged by | Studies | Interval gate passed | Plain gate passed | With a warning |")
    print("| --- | --- | --- | --- | --- | --- |")
    for name, design in DESIGNS.items():
        is_control = "seeds" in design.get("select", {})
        few = max(1, studies // CONTROL_EVERY) if is_control else studies
        for judge, total in ((through_the_engine, few), (by_arithmetic, few), (by_arithmetic, few * ARITHMETIC_FACTOR)):
            counts = Counter(seen for number in range(total) for seen in judge(name, number))
            cells = [f"{counts[gate]} ({counts[gate] / total:.1%})" for gate in GATES]
            cells.append(str(counts["warned"]) if judge is through_the_engine else "")
            print(f"| {name} | {judge.__name__} | {total} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
