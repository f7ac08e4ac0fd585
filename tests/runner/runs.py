"""Journals of shell jobs in a real repository, run without the engine."""

import itertools
import threading
from pathlib import Path

from ara_cli.events import Events
from ara_cli.git.discovery import workspace_at
from ara_cli.reads.scope import make_scope
from ara_cli.runner.journal import Journal
from ara_cli.runner.local import run_here
from ara_cli.schema.claim import Claim

REPORT = """echo '{"acc": 0.9}' > "$ARA_OUT/metrics.json" """
CLAIM = {"id": "C1", "statement": "It learns.", "run": {"command": "true"}, "gates": {"good": "acc >= 0.8"}}


class Runs:
    """Each job logs its name outside the repository when it starts. `$STAGES/<name>` is an output that it needs."""

    def __init__(self, repo):
        self.root, self.scratch = repo.root, repo.scratch
        self.said = []
        self.workspace = workspace_at(repo.root, Events(lambda notice: self.said.append(notice.text)))
        self._count = itertools.count()
        places = {"root": repo.root, "top": repo.root, "argv": ["sh"], "probe": None, "metrics": None}
        nothing = dict.fromkeys(["values", "sources", "outputs", "ignore"], ()) | {"env": {}, "inputs": {}}
        self.scope = make_scope(self.workspace, self.workspace.files(), **places, **nothing, input_hashes={})

    def begin(self, *steps):
        """A journal of steps, each a dict with a `name`, a `script`, and whatever else of a job."""
        record = f"20270101T00000{next(self._count)}"
        local = self.workspace.make_local() / "runs" / "C1" / record
        journal = Journal(self.workspace, self.workspace.pending / "C1" / record)
        jobs = [self._job(local / str(number), **step) for number, step in enumerate(steps)]
        journal.begin(b"{}", Claim.model_validate(CLAIM), jobs)
        return journal

    def run(self, journal, at_once=1, cancel=None):
        with journal.lock:
            run_here(journal, at_once, [], self, cancel or threading.Event(), [], lambda: None)
        return journal

    def launches(self):
        path = self.scratch / "started"
        return path.read_text().split() if path.exists() else []

    def tick(self, running):
        pass

    def ended(self, number):
        return True

    def _job(self, local: Path, name, script, stage=None, **keys):
        env = {"ARA_OUT": f"{local}/out", "STAGES": f"{local}/stages", "SCRATCH": str(self.scratch)}
        job = dict.fromkeys(["arm", "variant", "timeout", "items", "item_key", "lock"])
        job |= {"given": name, "seed": 0, "stage": stage, "params": {}, "needs": {}, "reuse": []}
        job |= {"argv": ["sh", "-c", f'echo {name} >> "$SCRATCH/started"; {script}'], "cwd": str(self.root), "env": env}
        job |= {"local": str(local), "scope": self.scope, "watch": "auto", "timed": False, "repeats": True}
        job["has_other_seeds"] = False
        job |= {"metrics": None if stage else f"{local}/out/metrics.json", "metrics_name": "metrics.json"}
        return job | {"metrics_optional": False, "items_name": ""} | keys


def stage(name, script="echo data > $ARA_OUT/file", **keys):
    return {"name": name, "script": script, "stage": name} | keys


def trial(name, script=":", **keys):
    return {"name": name, "script": f"{script} && {REPORT}"} | keys
