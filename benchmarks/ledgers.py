"""Large ledgers for the benchmarks, in scratch folders.

One claim is run for real. Its record is then repeated under other ids, with other numbers, through the code that seals
and judges records, since ten thousand real runs would take an hour.
"""

import random
import subprocess
import sys
from pathlib import Path

from ara_cli.formats.record_file import seal
from ara_cli.git.discovery import workspace_at
from ara_cli.judge.conclude import conclude
from ara_cli.judge.history import History
from ara_cli.ledger.ledger import Ledger
from ara_cli.reports.record_page import record_files
from ara_cli.schema.experiment import Experiment
from ara_cli.schema.record import RunRecord, new_id
from ara_cli.store import yaml_text

ARA = str(Path(sys.executable).with_name("ara"))
# As little work as a script can do, so that what is timed is the tool round it.
SCRIPT = '#!/bin/sh\necho "{\\"accuracy\\": 0.9$$, \\"loss\\": 0.1$$}" > metrics.json\n'


def sh(folder: Path, *argv: str | Path) -> None:
    subprocess.run(argv, cwd=folder, check=True, capture_output=True, stdin=subprocess.DEVNULL)


def repository(folder: Path, files: int = 0) -> Path:
    """A repository with the script and so many other files."""
    folder.mkdir(parents=True)
    (folder / "train.sh").write_text(SCRIPT)
    for number in range(files):
        (folder / f"src/{number // 100}").mkdir(parents=True, exist_ok=True)
        (folder / f"src/{number // 100}/{number}.txt").write_text(str(number))
    sh(folder, "git", "init")
    commit(folder)
    return folder


def commit(folder: Path) -> None:
    sh(folder, "git", "add", "--all")
    sh(folder, "git", "commit", "--allow-empty", "-qm", "Add")


def with_claim(folder: Path) -> Path:
    """Add the claim `C` on the script, and run it once."""
    sh(folder, ARA, "init")
    options = ["--command", "sh train.sh", "--metrics", "metrics.json", "--gate", "good=accuracy >= 0.8"]
    sh(folder, ARA, "claim", "add", "C", "--statement", "It learns.", *options)
    sh(folder, ARA, "run", "C")
    return folder


def ledger(folder: Path, claims: int, runs_each: int) -> Path:
    """`C`, and so many further claims with so many runs each. Each claim has a param, and so trials, of its own."""
    workspace, rng = workspace_at(with_claim(repository(folder))), random.Random(0)
    (model,) = Ledger(workspace).entry("C").history.records
    assert isinstance(model, RunRecord)
    for number in range(claims):
        run = model.claim.run.model_copy(update={"params": {"number": number}})
        claim = model.claim.model_copy(update={"id": f"C{number:04}", "title": f"Claim number {number}", "run": run})
        (workspace.claims / f"{claim.id}.yaml").write_bytes(yaml_text.dump(claim.plain()))
        experiment, history = Experiment.of(run, {}), History([])
        for _ in range(runs_each):
            metrics = {"accuracy": rng.uniform(0.85, 1), "loss": rng.random()}
            trial = model.trials[0].model_copy(update={"metrics": metrics, "given": experiment.steps[0].given})
            record_id = new_id(max(history.ids, default=""))
            changes = {"id": record_id, "claim": claim, "experiment": experiment, "trials": [trial]}
            record = conclude(model.model_copy(update=changes), history)
            history = history.including(record)
            place = workspace.evidence / claim.id / record.id
            place.mkdir(parents=True)
            for name, data in seal(record, record_files(record, history, workspace.events)).items():
                (place / name).write_bytes(data)
    commit(folder)
    return folder


def standard_folder(folder: Path, size: int) -> Path:
    """A hand-kept ARA folder with so many claims and nodes."""
    (folder / "logic").mkdir(parents=True)
    (folder / "trace").mkdir()
    claims = (
        f"## C{n:02}: Claim {n}\n- **Statement**: It holds for {n}.\n- **Status**: supported\n" for n in range(size)
    )
    (folder / "logic/claims.md").write_text("\n".join(claims))
    nodes = [{"id": f"N{n}", "type": "experiment", "title": f"Try {n}"} for n in range(size)]
    (folder / "trace/exploration_tree.yaml").write_bytes(yaml_text.dump({"tree": nodes}))
    return folder
