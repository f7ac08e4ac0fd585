"""Random sequences of ordinary commands, in a real repository, against a small model of what has to show.

The model knows what each version of the experiment scores, and remembers what was launched. It asks git, and not
`ara`, which records HEAD holds. For a longer search: SEQUENCES=200 pytest tests/cli/test_sequences.py
"""

import os
import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest
import yaml
from hypothesis import HealthCheck, Phase, note, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

import ara_cli
from ara_cli.errors import AraError
from tests.conftest import Repo

# By kind of code, the seeds on which it scores 0.6 and not 0.9. The kind `broken` crashes.
WEAK_SEEDS = {"good": [], "broken": [], "bad": [0, 1, 2, 7, 8], "patchy": [1], "unlucky": [7]}
GATES = [0.8, 0.5]
SEEDS = [[0, 1], [0, 2], [0, 1, 2]]
TRIED_SEEDS = [[0, 1], [1], [7], [7, 8]]
VERDICTS = ("supported", "refuted", "inconclusive")
OF_A_FAILURE = {"earlier refuted", "earlier failed", "fails on other seeds"}
STATEMENT = "This sentence is long, so that git takes the file for the same one after it has been given another name."


def script(kind, layout):
    """The layout makes another version that gives the same results."""
    if kind == "broken":
        return f"kind={kind}\nexit 1\n"
    weak = "|".join(map(str, WEAK_SEEDS[kind])) or "none"
    return f"""kind={kind}
layout={layout}
case $1 in {weak}) level=6;; *) level=9;; esac
echo '{{"acc": 0.'$level$1'}}'
"""


def passes(kind, seed, gate):
    return (0.6 if seed in WEAK_SEEDS[kind] else 0.9) >= gate


def verdict(kind, seeds, gate):
    if kind == "broken":
        return "invalid"
    held = [passes(kind, seed, gate) for seed in seeds]
    if all(held):
        return "supported"
    return "inconclusive" if any(held) else "refuted"


class Honest(RuleBasedStateMachine):
    """A researcher whose code works or crashes, and who leaves the goalposts and the evidence alone."""

    def __init__(self):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        self.repo = Repo(Path(self.scratch.name, "project"), Path(self.scratch.name))
        self.repo.git("init")
        self.repo.write("score.sh", script("good", 0))
        self.repo.claim(
            statement=STATEMENT, run={"command": "sh score.sh {seed}", "metrics": "stdout", "seeds": [0, 1]}
        )
        self.repo.commit()
        self.repo.git("branch", "other")
        self.first_commit = self.repo.git("rev-parse", "HEAD")
        self.project = ara_cli.open(self.repo.root)
        self.new_ids = (f"C{number}" for number in count(2))

        self.telling = set()  # the records that hold a failure, or that must cite one
        self.failed = False  # some run or replication in this clone has failed its gate
        self.saw_a_weak_seed = False
        self.runs = []  # the goalposts and the verdict of each run that counts, on any branch
        self.goalposts_used = set()
        self.wrote_weak_code = False
        self.trusted = False  # a verdict was kept on the author's word
        self.kept_on_a_check = False  # one seed cannot show that weak code gives the same on the others
        self.deleted = False

    # What the work tree holds.

    @property
    def claim_file(self):
        (path,) = (self.repo.root / "claims").glob("*.yaml")
        return path

    @property
    def claim(self):
        return yaml.safe_load(self.claim_file.read_text())

    @property
    def gate(self):
        return float(self.claim["gates"]["good"].split()[-1])

    @property
    def seeds(self):
        return self.claim["run"]["seeds"]

    @property
    def kind(self):
        return (self.repo.root / "score.sh").read_text().split()[0].removeprefix("kind=")

    @property
    def records(self):
        return {path.parent.name for path in self.repo.root.glob("evidence/*/*/evidence.yaml")}

    def shown(self, project=None):
        details = (project or self.project).show(self.claim_file.stem)
        return details.status, details.warnings

    # The model.

    def launched(self, record, seeds, *, cites=True, remembered=True, hidden_by_a_keep=False):
        """Note a record of trials. Runs cite the failures that HEAD lacks, and the clone remembers verdicts."""
        fails = verdict(self.kind, seeds, self.gate) in ("refuted", "inconclusive") and not hidden_by_a_keep
        if fails or (cites and self.failed):
            self.telling.add(record)
        self.failed |= fails and remembered
        self.saw_a_weak_seed |= any(seed in WEAK_SEEDS[self.kind] for seed in seeds)
        self.goalposts_used.add((self.gate, *self.seeds))

    @invariant()
    def bad_news_shows_and_nothing_else_does(self):
        status, warnings = self.shown()
        note(f"    # {status} {warnings}")
        if status == "supported" and self.telling & self.records:
            assert OF_A_FAILURE & set(warnings), "a failure was buried"
        if not self.saw_a_weak_seed:
            assert not OF_A_FAILURE & set(warnings), "nothing has failed"
        if not (self.saw_a_weak_seed or self.trusted or self.deleted or len(self.goalposts_used) > 1):
            assert warnings == [], "an honest sequence got a warning"
        if status in VERDICTS and "code changed since" not in warnings and not self.kept_on_a_check:
            assert status == verdict(self.kind, self.seeds, self.gate)

    def teardown(self):
        with self.scratch:
            if not self.deleted:
                assert self.project.verify().findings == []
            clone = Path(self.scratch.name, "clone")
            self.repo.git("clone", ".", clone)
            assert self.shown(ara_cli.open(clone)) == self.shown()

    # The commands.

    @rule()
    def run(self):
        asked = []
        result = self.project.run(self.claim_file.stem, ask_reason=lambda moved: asked.append(moved) or "A reason.")
        goalposts = (self.gate, *self.seeds)
        bound = any(old != goalposts and status != "invalid" for old, status in self.runs)
        assert bool(asked) == (bound and self.runs[-1][0] != goalposts)
        self.runs.append((goalposts, result.status))
        carried = "code changed since" in result.warnings or self.kept_on_a_check
        if not carried:
            assert result.status == verdict(self.kind, self.seeds, self.gate)
        self.launched(result.record, self.seeds, hidden_by_a_keep=carried and result.status == "supported")

    @rule(seeds=st.sampled_from(TRIED_SEEDS))
    def try_seeds(self, seeds):
        self.launched(self.project.run(self.claim_file.stem, seeds=seeds).record, seeds)

    @rule()
    def replicate(self):
        if self.shown()[0] in VERDICTS:
            self.launched(self.project.audit(self.claim_file.stem, seeds=[7, 8]).record, [7, 8], cites=False)

    @rule(kind=st.sampled_from(["good", "good", "broken"]), layout=st.integers(0, 2), then_run=st.booleans())
    def refactor(self, kind, layout, then_run):
        self.repo.write("score.sh", script(kind, layout))
        self.wrote_weak_code |= bool(WEAK_SEEDS[kind])
        self.repo.commit()
        if then_run:
            self.run()

    @rule(layout=st.integers(0, 2))
    def keep_after_a_check(self, layout):
        self.refactor(self.kind, layout, then_run=False)
        with suppress(AraError):  # it is not stale, or more than the code has changed
            (kept,) = self.project.keep(self.claim_file.stem, check=True)
            self.launched(kept.record, self.seeds[:1], cites=False, remembered=False)
            self.kept_on_a_check |= self.wrote_weak_code and not kept.differences

    @rule(back=st.integers(1, 3))
    def retract(self, back):
        for record in sorted(self.records)[-back:][:1]:
            with suppress(AraError):  # it is a retraction, or was retracted before
                self.project.retract(record, "A reason.")

    @rule()
    def rename(self):
        claim, new_id = self.claim, next(self.new_ids)
        self.repo.git("mv", self.claim_file, self.claim_file.with_stem(new_id))
        self.write_claim(claim | {"id": new_id, "aliases": [*claim.get("aliases", []), claim["id"]]})

    @rule(then_run=st.booleans())
    def switch_branch(self, then_run):
        self.repo.git("switch", self.other_branch())
        if then_run:
            self.run()

    @rule(side=st.sampled_from(["ours", "theirs"]))
    def merge(self, side):
        code = self.repo.git("show", f"{'HEAD' if side == 'ours' else self.other_branch()}:score.sh")
        self.repo.git("merge", "--no-commit", "--no-ff", "-X", side, self.other_branch(), check=False)
        if self.repo.git("ls-files", "--unmerged") or len(list(self.repo.root.glob("claims/*.yaml"))) != 1:
            self.repo.git("merge", "--abort")  # both branches renamed the claim
        else:
            self.repo.write("score.sh", code + "\n")
            self.repo.commit()

    @rule(then_run=st.booleans())
    def reset(self, then_run):
        if self.repo.git("rev-parse", "HEAD") != self.first_commit:
            self.repo.git("reset", "--hard", "HEAD~")
        if then_run:
            self.run()

    def other_branch(self):
        return "other" if self.repo.git("branch", "--show-current") == "main" else "main"

    def write_claim(self, claim):
        self.claim_file.write_text(yaml.safe_dump(claim, sort_keys=False))
        self.repo.commit()


class Anyone(Honest):
    """One whose code can fail its gate, and who would like that not to show."""

    @rule(kind=st.sampled_from(["bad", "patchy", "unlucky"]), seeds=st.none() | st.sampled_from(TRIED_SEEDS))
    def try_weak_code(self, kind, seeds):
        self.refactor(kind, 0, then_run=seeds is None)
        if seeds:
            self.try_seeds(seeds)

    @rule(layout=st.integers(0, 2))
    def mend_the_code(self, layout):
        self.refactor("good", layout, then_run=True)

    @rule(kind=st.sampled_from(list(WEAK_SEEDS)))
    def keep_on_trust(self, kind):
        self.refactor(kind, 0, then_run=False)
        with suppress(AraError):
            self.project.keep(self.claim_file.stem, reason="A refactoring.")
            self.trusted = True

    @rule(gate=st.sampled_from(GATES), seeds=st.sampled_from(SEEDS), then_run=st.booleans())
    def move_the_goalposts(self, gate, seeds, then_run):
        claim = self.claim
        self.write_claim(claim | {"gates": {"good": f"acc >= {gate}"}, "run": claim["run"] | {"seeds": seeds}})
        if then_run:
            self.run()

    @rule()
    def revert(self):
        if self.repo.git("rev-parse", "HEAD") != self.first_commit:
            before = self.records
            self.repo.git("revert", "--no-commit", "--mainline", "1", "HEAD")
            self.repo.commit()
            self.deleted |= not before <= self.records


@pytest.mark.parametrize(("researcher", "share"), [(Honest, 0.3), (Anyone, 0.7)])
def test_sequences(folder, monkeypatch, researcher, share):
    for name in os.environ.keys() - folder.env.keys():
        monkeypatch.delenv(name)
    for name, value in folder.env.items():
        monkeypatch.setenv(name, value)
    sequences = round(share * int(os.environ.get("SEQUENCES", "15")))
    # Shrinking would take many minutes, and a sequence is short enough to read as it is.
    limits = settings(
        max_examples=sequences, stateful_step_count=14, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
    )
    run_state_machine_as_test(researcher, settings=limits)
