"""Run real tools under each watcher, and see what makes their claims stale. Prints the table of docs/reads.md.

    python benchmarks/real_tools.py ENVIRONMENT [TOOL…]

ENVIRONMENT is a Python environment with torch, transformers, accelerate, datasets, lightning, hydra-core,
mlflow-skinny, wandb, papermill, ipykernel, uv and pytest. Node, make and gcc come from the PATH. Nothing goes online.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ARA = Path(sys.executable).with_name("ara")
QUIET_SETTINGS = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "HF_HUB_OFFLINE": "1",
    "MLFLOW_ALLOW_FILE_STORE": "true",
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "OMP_NUM_THREADS": "1",
    "UV_OFFLINE": "1",
    "WANDB_ERROR_REPORTING": "false",
    "WANDB_MODE": "offline",
}

# Each experiment imports this module, which reports the metrics.
MODULE = "import os\nopen(os.environ['ARA_OUT'] + '/metrics.json', 'w').write('{\"ok\": 1}')\ndef f(x): return x * %d\n"
PYPROJECT = '[project]\nname = "p"\nversion = "1"\nrequires-python = ">=3.9"\n[tool.ruff]\nline-length = %d\n'
COMMON = {
    ".gitignore": "__pycache__\nlocal\n.venv\nnode_modules\n/program\n",
    "m.py": MODULE % 1,
    "README.md": "",
    "other.py": "",
    "pyproject.toml": PYPROJECT % 80,
}
UNRELATED = {
    "README.md": "More.",
    "other.py": "x = 1",
    "new.py": "",
    "conf/optimiser/adam.yaml": "lr: 5",
    "tests/test_other.py": "x = 1",
    "pyproject.toml": PYPROJECT % 100 + "[dependency-groups]\nlint = ['ruff==2']\n",
    "package.json": '{"devDependencies": {"eslint": "2"}}',
}

LOADER = """import glob, m, torch
class Rows(torch.utils.data.Dataset):
    names = sorted(glob.glob("local/rows/*"))
    def __len__(self): return len(self.names)
    def __getitem__(self, index): return float(open(self.names[index]).read())
torch.save(list(torch.utils.data.DataLoader(Rows(), num_workers=2)), "local/best.pt")
torch.load("local/best.pt")
"""
TRAINER = """import json, m, torch, transformers
class Model(torch.nn.Linear):
    def forward(self, x): return {"loss": super().forward(x).sum()}
rows = [{"x": torch.tensor([value])} for value in json.load(open("rows.json"))]
arguments = transformers.TrainingArguments("out", max_steps=2, save_steps=1, report_to=[], use_cpu=True)
transformers.Trainer(Model(1, 1), arguments, train_dataset=rows).train()
"""
LIGHTNING = """import lightning, m, torch
class Model(lightning.LightningModule):
    def __init__(self): super().__init__(); self.layer = torch.nn.Linear(1, 1)
    def training_step(self, batch): return self.layer(batch).sum()
    def configure_optimizers(self): return torch.optim.SGD(self.parameters(), 0.1)
lightning.Trainer(max_epochs=1).fit(Model(), torch.utils.data.DataLoader(torch.ones(4, 1)))
"""
PARQUET = """import m, os, pandas
if not os.path.exists("local/rows.parquet"): pandas.DataFrame({"a": [1]}).to_parquet("local/rows.parquet")
pandas.read_parquet("local/rows.parquet")
"""
DATASETS = "import datasets, m\ndatasets.load_dataset('json', data_files='local/rows.jsonl')['train'].map(dict)"
MLFLOW = "import m, mlflow\nmlflow.set_tracking_uri('mlruns')\nmlflow.log_metric('a', 1)"
CELL = {"cell_type": "code", "metadata": {}, "execution_count": None, "outputs": [], "source": "import m"}
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}}
NOTEBOOK = json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": KERNEL, "cells": [CELL]})


class Tool(NamedTuple):
    files: dict[str, str]
    change: tuple[str, str] = ("m.py", MODULE % 2)  # a file that decides the result, and its new content
    command: str = "python t.py"


TOOLS = {
    "DataLoader": Tool({"t.py": LOADER, "local/rows/a": "1", "local/rows/b": "2"}, ("local/rows/b", "3")),
    "torchrun": Tool(
        {"t.py": "import m"},
        command="python -m torch.distributed.run --standalone --local-addr 127.0.0.1 --nproc-per-node 2 t.py",
    ),
    "torch.compile": Tool({"t.py": "import m, torch\ntorch.compile(m.f)(torch.ones(3))"}),
    "Trainer": Tool({"t.py": TRAINER, "rows.json": "[1.0, 2.0]"}, ("rows.json", "[1.0]")),
    "datasets": Tool({"t.py": DATASETS, "local/rows.jsonl": '{"x": 1}'}, ("local/rows.jsonl", '{"x": 2}')),
    "Parquet": Tool({"t.py": PARQUET, "local/empty": ""}, ("local/rows.parquet", "other")),
    "Lightning": Tool({"t.py": LIGHTNING}),
    "Hydra": Tool(
        {
            "t.py": "import hydra, m\n@hydra.main('conf', 'config', None)\ndef main(config): pass\nmain()",
            "conf/config.yaml": "defaults: [{optimiser: sgd}]",
            "conf/optimiser/sgd.yaml": "lr: 1",
        },
        ("conf/optimiser/sgd.yaml", "lr: 2"),
    ),
    "MLflow": Tool({"t.py": MLFLOW}),
    "W&B": Tool({"t.py": "import m, wandb\nwandb.init(project='p').log({'a': 1})"}),
    "papermill": Tool({"n.ipynb": NOTEBOOK}, command="papermill n.ipynb n.ipynb -p seed 1"),
    "uv": Tool({"t.py": "import m"}, command="uv run t.py"),
    "pytest": Tool(
        {"tests/test_m.py": "import m\ndef test(): pass", "tests/test_other.py": ""},
        command="python -m pytest tests/test_m.py",
    ),
    "make": Tool(
        {
            "Makefile": "run: program\n\t./program > $$ARA_OUT/metrics.json\nprogram: m.c m.h\n\tgcc -o $@ m.c\n",
            "m.c": '#include <stdio.h>\n#include "m.h"\nint main() { printf("{\\"ok\\": %d}", OK); }',
            "m.h": "#define OK 1",
        },
        ("m.h", "#define OK 2"),
        "make",
    ),
    "Node": Tool(
        {
            "t.js": "require('fs').writeFileSync(process.env.ARA_OUT + '/metrics.json', require('scorer'))",
            "package.json": '{"devDependencies": {"eslint": "1"}}',
            "node_modules/scorer/index.js": "module.exports = JSON.stringify({ok: 1})",
            "node_modules/scorer/package.json": '{"version": "1"}',
        },
        ("node_modules/scorer/package.json", '{"version": "2"}'),
        "node t.js",
    ),
}


def try_tool(tool: Tool, watch: str, environment: Path) -> str:
    """The status after two runs and unrelated work, and the status after the change that matters."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "project")
        env = os.environ | QUIET_SETTINGS | {"HOME": scratch, "PATH": f"{environment}/bin:{os.environ['PATH']}"}

        def call(*command: str | Path) -> str:
            return subprocess.run(command, cwd=root, env=env, capture_output=True, text=True, check=True).stdout

        def commit(files: dict[str, str]) -> None:
            for name, content in files.items():
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                (root / name).write_text(content)
            call("git", "add", "--all")
            call("git", "-c", "user.name=T", "-c", "user.email=t@example.com", "commit", "--allow-empty", "-m", "Work")

        def status() -> str:
            (claim,) = json.loads(call(ARA, "status", "--json"))["claims"]
            return ", ".join([claim["status"], *(word for word in claim["qualifiers"] if word != "single seed")])

        root.mkdir()
        call("git", "init")
        run = {"command": tool.command, "watch": watch}
        claim = {"id": "C1", "statement": "It runs.", "gates": {"ok": "ok > 0"}, "run": run}
        commit(COMMON | tool.files | {"claims/C1.yaml": json.dumps(claim)})
        call(ARA, "run", "C1")
        call(ARA, "run", "C1")
        commit(UNRELATED)
        after_unrelated_work = status()
        commit(dict([tool.change]))
        return f"{after_unrelated_work} → {status()}"


def main() -> None:
    environment, *names = sys.argv[1:]
    print("| Tool | Changed | Kernel watcher | Python watcher |\n| --- | --- | --- | --- |")
    for name in names or TOOLS:
        results = [try_tool(TOOLS[name], watch, Path(environment).absolute()) for watch in ("auto", "python")]
        print(f"| {name} | `{TOOLS[name].change[0]}` | {' | '.join(results)} |", flush=True)


if __name__ == "__main__":
    main()
