"""The worked study's commands print what its page says, and launch exactly what its table says."""

import re
import shutil
import subprocess
from collections import Counter

import ara_cli
from ara_cli.schema.record import TrialRecord
from tests.conftest import ROOT

PAGE = (ROOT / "docs/study.md").read_text()
STUDY = ROOT / "docs/examples/study"
STEPS = ("prepare", "train", "evaluate")
INCONCLUSIVE = 4


def launched_so_far(repo):
    """How often each step has run. A record holds only the trials that it launched."""
    project, steps = ara_cli.open(repo.root), Counter()
    for claim in (repo.root / "claims").glob("*.yaml"):
        for record in project.show(claim.stem).judged.history.records:
            if isinstance(record, TrialRecord):
                steps.update(trial.stage or "evaluate" for trial in record.trials)
    return steps


def follow(repo, section):
    """Run the commands of one section of the page."""
    blocks = re.findall(r"```console\n(.*?)```", section, re.S)
    for command, expected in re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n)*)", "".join(blocks).replace("\\\n", "")):
        done = subprocess.run(command, shell=True, cwd=repo.root, env=repo.env, capture_output=True, text=True)
        allowed = (0, INCONCLUSIVE) if command.startswith("ara run") else (0,)
        assert done.returncode in allowed, f"{command}\n{done.stdout}{done.stderr}"
        for line in expected.splitlines():
            assert line in done.stdout, f"{command}\n{done.stdout}"


def test_the_study(folder):
    shutil.copytree(STUDY, folder.root, dirs_exist_ok=True)
    rows = re.findall(r"(?m)^\| \[(.*)\]\(#.*\) \| (\d+) \| (\d+) \| (\d+) \|$", PAGE)
    costs = {heading: Counter(dict(zip(STEPS, map(int, counts), strict=True))) for heading, *counts in rows}
    assert len(costs) == 8
    before = Counter()
    for section in re.split(r"(?m)^#+ ", PAGE):
        follow(folder, section)
        heading = section.partition("\n")[0]
        if heading in costs:
            after = launched_so_far(folder)
            assert after - before == costs.pop(heading), heading
            before = after
    assert not costs
    assert all(number in (folder.root / "ara.tex").read_text() for number in ("0.9764", "0.0503", "0.0414"))

    # One more registered seed: the digits have to be prepared again, since their output was freed.
    claim = folder.root / "claims/KRR-C02.yaml"
    claim.write_text(claim.read_text().replace("{from: KRR-C01}", "{from: KRR-C01, seeds: [0, 1, 2, 6]}"))
    folder.run("--reason", "one more seed", claim="KRR-C02", expect=None)
    assert launched_so_far(folder) - before == {"prepare": 1, "train": 4, "evaluate": 4}


def test_the_page_quotes_the_files_as_they_are():
    files = "".join(path.read_text() for path in (*STUDY.glob("claims/*"), STUDY / "paper.tex"))
    for quoted in re.findall(r"```(?:yaml|latex)\n(.*?)```", PAGE, re.S):
        assert quoted in files
