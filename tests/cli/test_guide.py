"""The guide's commands work, and print what it says."""

import re
import shutil
import subprocess

from tests.conftest import ROOT


def test_the_guide(folder):
    shutil.copytree(ROOT / "docs/examples", folder.root, dirs_exist_ok=True)
    blocks = re.findall(r"```console\n(.*?)```", (ROOT / "docs/guide.md").read_text(), re.S)
    steps = re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n)*)", "".join(blocks).replace("\\\n", ""))
    assert len(steps) > 10
    for command, expected in steps:
        done = subprocess.run(command, shell=True, cwd=folder.root, env=folder.env, capture_output=True, text=True)
        assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
        assert expected.strip() in done.stdout, f"{command}\n{done.stdout}"
