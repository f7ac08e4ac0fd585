"""The page "Write a probe", run as it is written."""

import re
import subprocess
import sys

from tests.conftest import ROOT
from treeheap.data import pairs
from treeheap.data.reader import HAN
from treeheap.stone import experiment

PAGE = (ROOT / "docs/probes/write-a-probe.md").read_text()


def test_the_commands_lead_from_nothing_to_a_verdict_and_a_translation(folder):
    command = f'treeheap() {{ "{sys.executable}" -m treeheap "$@"; }}\n'
    script = command + "".join(re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL))
    done = subprocess.run(["bash", "-ec", script], cwd=folder.root, env=folder.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert folder.status("ROOT-C01")["status"] == "supported"
    assert HAN.search(done.stdout.splitlines()[-1])


def test_the_table_gives_the_defaults():
    documented = {}
    for names, values in re.findall(r"(?m)^\| (`.*?`) \| (.*?) \| .* \|$", PAGE.partition("## Params")[2]):
        documented |= zip(names.replace("`", "").split(", "), values.split(", "), strict=True)
    defaults = pairs.DEFAULTS | experiment.DEFAULTS
    assert documented == {name: str(value) for name, value in defaults.items() if name not in ("data", "corpus")}
