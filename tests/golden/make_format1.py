"""Make the golden ledgers of format 1: python make_format1.py PATH/TO/ara

That `ara` must be the one of commit 4d61360, on Python 3.11. Each ledger is kept as a git bundle, beside a JSON file
of the statuses and qualifiers that this `ara` gave it. They are not meant to be made again: they stand for the ledgers
that people already have.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

HERE = Path(__file__).resolve().parent

TRAIN = """\
import json, os, sys

seed, params = int(os.environ["ARA_SEED"]), json.load(open(os.environ["ARA_PARAMS"]))
if str(seed) in os.environ.get("CRASH_ON", "").split():
    sys.exit("out of memory")
acc = params.get("base", 0.85) + params.get("boost", 0) * (1 + seed / 10) + seed / 1000
if "DRAW" in os.environ:
    acc = float(os.environ["DRAW"])
metrics = {"acc": acc, "val/loss": 1 - acc, "losses": [2, 1, 1 - acc], "start": "abc", "converged": True}
json.dump(metrics, open(os.environ["ARA_OUT"] + "/metrics.json", "w"))
"""
TABLE = """\
import os

with open(os.environ["ARA_OUT"] + "/log.csv", "w") as log:
    print("epoch,acc", file=log)
    for epoch in range(4):
        print(epoch, 0.6 + epoch / 10 + int(os.environ["ARA_SEED"]) / 1000, sep=",", file=log)
"""
HAND_KEPT_CLAIMS = """\
# Claims

## C01: Warm-up helps
- **Statement**: With warm-up, accuracy is higher.
- **Status**: supported
- **Falsification criteria**: The gain is under one point.

## C02: It helps at any rate
- **Statement**: The gain holds at every learning rate.
- **Status**: hypothesis
- **Dependencies**: C01
"""
HAND_KEPT_TREE = """\
tree:
  - id: N01
    type: question
    title: Does warm-up help?
    children:
      - {id: N02, type: experiment, title: Warm against cold, result: It helps., evidence: [C01]}
"""


class Ledger:
    """A new repository, driven by the old `ara`."""

    def __init__(self, root: Path) -> None:
        self.root = root
        root.mkdir()
        self.env = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        for role in ("AUTHOR", "COMMITTER"):
            self.env |= {f"GIT_{role}_NAME": "Golden", f"GIT_{role}_EMAIL": "golden@example.org"}
        self.git("init", "--initial-branch=main")
        self.ara("init")

    def git(self, *args: str) -> None:
        subprocess.run(["git", *args], cwd=self.root, env=self.env, check=True, capture_output=True)

    def ara(self, *args: str, expect: int = 0, **env: str) -> str:
        done = subprocess.run([sys.argv[1], *args], cwd=self.root, env=self.env | env, capture_output=True, text=True)
        assert done.returncode == expect, f"{args} gave {done.returncode}\n{done.stdout}{done.stderr}"
        return done.stdout

    def save(self, name: str, text: str) -> None:
        (self.root / name).write_text(text)
        self.git("add", name)
        self.git("commit", "--message", f"Write {name}")

    def claim(self, claim_id: str, run: dict | None = None, **keys: object) -> None:
        content = {"id": claim_id, "statement": "It learns.", "gates": {"good": "acc >= 0.8"}} | keys
        if run != {}:
            content["run"] = {"command": "python3 -S train.py {seed}"} | (run or {})
        self.save(f"claims/{claim_id}.yaml", yaml.safe_dump(content, sort_keys=False))

    def last_record(self, claim_id: str) -> str:
        return max(path.name for path in (self.root / "evidence" / claim_id).glob("[0-9]*"))

    def finish(self) -> None:
        self.ara("report")
        self.ara("verify")
        statuses = {
            claim["id"]: {
                "status": claim["status"],
                "qualifiers": claim["qualifiers"],
                "settings": {setting["name"]: setting["status"] for setting in claim["settings"]},
            }
            for claim in json.loads(self.ara("status", "--json"))["claims"]
        }
        (HERE / f"format1-{self.root.name}.json").write_text(json.dumps(statuses, indent=2) + "\n")
        self.git("bundle", "create", str(HERE / f"format1-{self.root.name}.bundle"), "HEAD", "main")


def designs(ledger: Ledger) -> None:
    """The ways to set up an experiment."""
    ledger.save("train.py", TRAIN)
    ledger.save("table.py", TABLE)
    ledger.save("small.txt", "a few rows\n")
    ledger.save("large.txt", "many more rows\n")

    ledger.claim(
        "ARMS",
        {"arms": {"warm": {"boost": 0.05}, "cold": {}}, "params": {"least": 0.01}, "labels": ["pilot"]},
        scope={"in": ["the small model"], "out": ["other optimisers"]},
        gates={
            "gain": {"check": "warm.acc - cold.acc >= params.least", "over": "mean"},
            "falls": 'warm.losses[-1] < mean(warm.losses) and 0 < metrics.warm["val/loss"] < 0.5',
        },
        validity={"same_start": "warm.start == cold.start", "converged": "all(warm.converged, cold.converged)"},
        reported={"source": "table 2", "metrics": {"warm.acc": 0.9}},
    )
    ledger.ara("run", "ARMS")
    for kind in ("decision", "dead-end", "insight", "question"):
        ledger.ara("note", "ARMS", f"--{kind}", f"One {kind}.")

    profiles = {
        "weak": {"params": {"base": 0.5}, "seeds": [0, 1]},
        "smoke": {"params": {"base": 0.1}, "seeds": [0], "exploratory": True},
    }
    run = {"params": {"base": 0.84}, "inputs": {"data": "small.txt"}, "env": {"MODE": "fast"}}
    ledger.claim("SETTINGS", run, profiles=profiles)
    ledger.ara("run", "SETTINGS")
    ledger.ara("run", "SETTINGS", "--profile", "weak", expect=3)
    ledger.ara("run", "SETTINGS", "--profile", "smoke", expect=3)
    ledger.ara("run", "SETTINGS", "--data", "large.txt")
    ledger.ara("run", "SETTINGS", "--set", "base=0.9")

    # From Python 3.12 on, sum([0.1, 0.2, 0.3]) is 0.6. Before, it was 0.6000000000000001.
    ledger.claim("ROUNDING", {"repeats": 2}, gates={"low": "acc < 0.5"})
    for draw in ("0.1", "0.2", "0.3"):
        ledger.ara("run", "ROUNDING", "--fresh", DRAW=draw)

    ledger.claim("TABLE", {"command": "python3 -S table.py {seed}", "metrics": "{out}/log.csv"})
    ledger.ara("run", "TABLE")

    ledger.claim("RECORDED", {}, depends_on=["TABLE"])
    for seed in (0, 1):
        ledger.save(f"elsewhere-{seed}.json", json.dumps({"acc": 0.9 + seed / 100}))
    ledger.ara("record", "RECORDED", "0=elsewhere-0.json", "1=elsewhere-1.json")

    ablations = {"boost": {"same": {"boost": 0.02}, "harmful": {"boost": -0.2}}, "colour": {"red": {"colour": "red"}}}
    ledger.claim("AUDITED", {"params": {"boost": 0.02}}, ablations=ablations)
    ledger.ara("run", "AUDITED")
    ledger.ara("audit", "AUDITED", "--ablate", "boost")
    ledger.ara("audit", "AUDITED", "--ablate", "colour")
    ledger.ara("audit", "AUDITED", "--seeds", "7,8,9")

    ledger.claim("OPEN", {"params": {"base": 0.95}})


def mishaps(ledger: Ledger) -> None:
    """What befalls a claim after its first run."""
    ledger.save("train.py", TRAIN)

    ledger.claim("AMENDED", gates={"good": "acc >= 0.9"})
    ledger.ara("run", "AMENDED", expect=3)
    ledger.claim("AMENDED")
    ledger.ara("run", "AMENDED", "--reason", "The threshold was a typing error.")

    ledger.claim("KEPT", {"params": {"base": 0.86}})
    ledger.ara("run", "KEPT")
    ledger.claim("KEPT", {"params": {"base": 0.86}, "command": "python3 -S train.py {seed} --quiet"})
    ledger.ara("keep", "KEPT", "--reason", "It only prints less.")

    ledger.claim("KEPT-THEN-AUDITED", {"params": {"base": 0.87}})
    ledger.ara("run", "KEPT-THEN-AUDITED")
    ledger.claim("KEPT-THEN-AUDITED", {"params": {"base": 0.87}, "command": "python3 -S train.py {seed} --quiet"})
    ledger.ara("keep", "KEPT-THEN-AUDITED", "--reason", "It only prints less.")
    ledger.ara("audit", "KEPT-THEN-AUDITED", "--seeds", "7,8")

    ledger.claim("RETRACTED", {"params": {"base": 0.88}})
    ledger.ara("run", "RETRACTED", expect=3, DRAW="0.1")
    ledger.ara("retract", ledger.last_record("RETRACTED"), "--reason", "The wrong checkpoint was loaded.")
    ledger.ara("run", "RETRACTED")

    ledger.claim("CRASHED", {"params": {"base": 0.89}})
    ledger.ara("run", "CRASHED", expect=5, CRASH_ON="1")

    ledger.claim("RETRIED", {"params": {"base": 0.9}})
    ledger.ara("run", "RETRIED", expect=5, CRASH_ON="2")
    ledger.ara("run", "RETRIED")

    ledger.claim("BROKEN", {"params": {"base": 0.91}}, validity={"sane": "acc < 0.9"})
    ledger.ara("run", "BROKEN", expect=5)

    ledger.claim("REFUTED", {"params": {"base": 0.5}})
    ledger.ara("run", "REFUTED", expect=3)

    ledger.claim("SPLIT", {"params": {"base": 0.799}})
    ledger.ara("run", "SPLIT", expect=4)

    ledger.claim("UNREPLICATED", {"params": {"base": 0.92}}, gates={"narrow": "acc < 0.925"})
    ledger.ara("run", "UNREPLICATED")
    ledger.ara("audit", "UNREPLICATED", "--seeds", "7,8,9")

    ledger.save("old.py", TRAIN)
    ledger.claim("STALE", {"command": "python3 -S old.py {seed}"})
    ledger.ara("run", "STALE")
    ledger.save("old.py", TRAIN.replace("0.85", "0.84"))

    ledger.claim("FORMER", {"params": {"base": 0.93}})
    ledger.ara("run", "FORMER")
    ledger.git("rm", "claims/FORMER.yaml")
    ledger.claim("RENAMED", {"params": {"base": 0.93}}, aliases=["FORMER"])
    ledger.ara("run", "RENAMED")


def imported(ledger: Ledger) -> None:
    """A ledger that was kept by hand, imported, and then given one experiment."""
    hand_kept = ledger.root.with_name("warm-up")
    for name, text in (("logic/claims.md", HAND_KEPT_CLAIMS), ("trace/exploration_tree.yaml", HAND_KEPT_TREE)):
        (hand_kept / name).parent.mkdir(parents=True)
        (hand_kept / name).write_text(text)
    ledger.ara("import", str(hand_kept))
    ledger.save("train.py", TRAIN)
    path = min((ledger.root / "claims").glob("*.yaml"))
    experiment = "run:\n  command: python3 -S train.py {seed}\ngates:\n  good: acc >= 0.8\n"
    ledger.save(f"claims/{path.name}", path.read_text() + experiment)
    ledger.ara("run", path.stem)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for story in (designs, mishaps, imported):
            golden = Ledger(Path(scratch, story.__name__))
            story(golden)
            golden.finish()
