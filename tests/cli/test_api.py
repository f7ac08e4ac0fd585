"""The Python API, and errors as JSON."""

import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import jsonschema
import pytest
import yaml

import ara_cli
from ara_cli.api.json_form import to_json
from ara_cli.errors import AraError, Cancelled
from ara_cli.events import RunBegan, RunOver, TrialEnded, TrialsRunning
from tests.cli.scripts import edit, scoring
from tests.conftest import ROOT


@pytest.fixture
def project(repo, monkeypatch):
    for name, value in repo.env.items():
        monkeypatch.setenv(name, value)
    claim = scoring(repo)
    claim(), claim("C2", run={"params": {"other": 1}})
    return ara_cli.open(repo.root / "claims")


def test_runs_work_in_threads_and_print_nothing(repo, project, capfd):
    events = []
    with ThreadPoolExecutor() as pool:
        first, second = pool.submit(project.run, "C1", on_event=events.append), pool.submit(project.run, "c2")
    assert (first.result().status, first.result().gates[0].outcome, second.result().launched) == (
        "supported",
        "pass",
        3,
    )
    assert [event.name for event in events if isinstance(event, TrialEnded)] == ["seed 0", "seed 1", "seed 2"]
    assert events.index(RunBegan("C1")) < events.index(RunOver("C1"))
    assert project.audit("C1", seeds=[7, 8]).variants[0].status == "supported"
    assert project.verify().ok and capfd.readouterr() == ("", "")
    assert to_json(project.status()) == repo.json("status")
    assert to_json(project.show("C1"))["gates"] == repo.json("show", "C1")["gates"]


def test_a_cancelled_run_keeps_its_finished_trials(repo, project):
    edit(repo, "score.sh", '[ "$1" = 0 ] || sleep 60; echo \'{"acc": 0.9}\'')
    cancel = threading.Event()

    def on_event(event):
        if isinstance(event, TrialsRunning) and "seed 1" in event.progress:
            cancel.set()

    with ThreadPoolExecutor() as pool, pytest.raises(Cancelled, match="1 of 3 trials are kept"):
        pool.submit(project.run, "C1", on_event=on_event, cancel=cancel).result(timeout=30)
    assert [trial.seed for trial in project.dry_run(["C1"])[0].would_launch] == [1, 2]


def test_the_cells_of_the_manual_run(repo, project):
    repo.claim("LR-C01")
    cells = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S)
    done = subprocess.run([sys.executable, "-c", "".join(cells)], cwd=repo.root, capture_output=True, text=True)
    lines = done.stdout.splitlines()
    assert (lines[0], done.stderr) == ("supported [] 3", "")
    assert lines[1].startswith("good pass 0.851") and lines[2].startswith("Stopped")


def test_an_error_has_a_message_and_a_fix(repo, project):
    with pytest.raises(AraError) as raised:
        project.run("C3")
    error = {"message": "There is no claim C3.", "fix": raised.value.fix}
    assert repo.json("run", "C3", expect=2) == repo.json("show", "C3", expect=2) == {"error": error}
    assert "--nonsense" in repo.json("status", "--nonsense", expect=2)["error"]["message"]
    repo.claim("C2", run={"command": "no-such-program"})
    both = repo.json("run", "C1", "C2", expect=2)
    assert (len(both["runs"]), len(both["errors"])) == (1, 1)


@pytest.mark.parametrize("parts", ["xy", ["claims"], ["../claims"]])
def test_clean_takes_only_the_names_of_its_own_folders(repo, project, parts):
    with pytest.raises(AraError, match="not a list of the folders"):
        project.clean(parts)
    assert (repo.root / "claims/C1.yaml").exists()


def test_the_probe_module_imports_nothing_else_of_ara():
    code = "import sys, ara_cli.probe; print(*sorted(name for name in sys.modules if name.startswith('ara_cli')))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["ara_cli", "ara_cli.probe"]


def test_help_groups_the_commands_by_task(folder):
    text = folder.ara("--help").stdout
    assert text.index("Start") < text.index("Run experiments") < text.index(" audit ") < text.index("Read the ledger")


@pytest.mark.parametrize(
    "extra",
    [
        "run: {command: x, slurm: {gpus: 1, time: 90, memory: 4096}}",
        "run: {command: x, seeds: 0-9, labels: pilot, env: {A: 1}, arms: {a: , b: }, stages: {p: make}}",
        "run: {command: x, seeds: 3, jobs: '2', from: C0}\ntitle: 1.10\nscope: {in: all, out: }\ndepends_on: A, B",
        "gates:\nprofiles: {p: {exploratory: true}}",
    ],
)
def test_the_schema_accepts_what_ara_does(repo, extra):
    text = f"id: C1\nstatement: s\n{extra}"
    repo.write("claims/C0.yaml", "id: C0\nstatement: s")
    repo.write("claims/C1.yaml", text)
    repo.ara("status")
    schema = repo.json("schema", "claim")
    jsonschema.validate(yaml.safe_load(text), schema)
    for path in (ROOT / "claims").glob("*.yaml"):
        jsonschema.validate(yaml.safe_load(path.read_bytes()), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(yaml.safe_load(text + "\ngate: x"), schema)
