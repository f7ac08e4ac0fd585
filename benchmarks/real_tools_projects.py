"""One tiny project for each tool that `real_tools.py` tries."""

from typing import NamedTuple


class Project(NamedTuple):
    """The texts are lines of shell, run in the project. $TOOLS is the folder of installed tools."""

    command: str  # the claim's; it prints a `score`
    files: dict[str, str]
    changes: dict[str, str]  # each changes what decides the result
    ignored: str = ""
    setup: str = "true"
    warm: bool = False  # the user has run the command once by hand, so that its caches are filled
    linter: str = 'uv pip install -q --python "$TOOLS/venv" ruff==$RUFF'  # installs the old version, and later the new


def edit(path: str) -> str:
    return f"sed -i s/0.9/0.1/ {path}"


REPORT = "\nimport json; print(json.dumps({'score': float(score)}))\n"
MODEL = {"model.py": "SCALE = 0.9\n"}

DATALOADER = """
import glob, torch
class Rows(torch.utils.data.Dataset):
    paths = sorted(glob.glob("data/*.txt"))
    def __len__(self): return len(self.paths)
    def __getitem__(self, index):
        import model
        return model.SCALE * float(open(self.paths[index]).read())
if __name__ == "__main__":
    import json
    batches = [batch for start in ("fork", "spawn")
               for batch in torch.utils.data.DataLoader(Rows(), 2, num_workers=2, multiprocessing_context=start)]
    print(json.dumps({"score": float(torch.cat(batches).mean())}))
"""

TORCHRUN = """
import json, torch, torch.distributed as dist, model
dist.init_process_group("gloo")
score = torch.tensor(model.SCALE * float(open(f"shards/{dist.get_rank()}.txt").read()))
dist.all_reduce(score)
if dist.get_rank() == 0: print(json.dumps({"score": score.item()}))
dist.destroy_process_group()
"""

COMPILE = """
import torch, model
score = torch.compile(lambda x: (x.sin() * model.SCALE).sum())(torch.ones(8))
"""

MAKE_MODEL = """
import sys, torch, transformers as hf
torch.manual_seed(int(sys.argv[1]))
config = hf.GPT2Config(vocab_size=16, n_positions=8, n_embd=8, n_layer=1, n_head=1, bos_token_id=0, eos_token_id=0)
hf.GPT2LMHeadModel(config).save_pretrained("pretrained")
"""

TRAINER = """
import datasets, transformers as hf
rows = datasets.load_dataset("json", data_files="data/train.jsonl")["train"]
rows = rows.map(lambda row: {"labels": row["input_ids"]})
options = hf.TrainingArguments("checkpoints", max_steps=2, save_steps=1, use_cpu=True, report_to=[], disable_tqdm=True)
model = hf.AutoModelForCausalLM.from_pretrained("pretrained")
score = hf.Trainer(model, options, train_dataset=rows).train().training_loss
"""

WRITE_PARQUET = "python -c \"import pandas; pandas.DataFrame({{'x': [{}]}}).to_parquet('{}')\""

LIGHTNING = """
import lightning, torch
class Net(lightning.LightningModule):
    def __init__(self):
        super().__init__(); self.layer = torch.nn.Linear(1, 1)
    def training_step(self, batch):
        loss = self.layer(batch).square().mean(); self.log("loss", loss); return loss
    def configure_optimizers(self): return torch.optim.SGD(self.parameters(), 0.1)
lightning.seed_everything(0)
rows = torch.tensor([[float(line)] for line in open("data/rows.txt")])
trainer = lightning.Trainer(max_epochs=1, log_every_n_steps=1, enable_progress_bar=False)
trainer.fit(Net(), torch.utils.data.DataLoader(rows))
score = trainer.callback_metrics["loss"]
"""

HYDRA = """
import hydra, json
@hydra.main(config_path="conf", config_name="config", version_base=None)
def main(config): print(json.dumps({"score": config.optimiser.rate}))
main()
"""

MLFLOW = """
import mlflow
score = float(open("data/rows.txt").read())
with mlflow.start_run():
    mlflow.log_metric("score", score); mlflow.log_text("done", "note.txt")
"""

WANDB = """
import wandb
score = float(open("data/rows.txt").read())
with wandb.init(project="tiny") as run:
    run.log({"score": score})
"""

MAKE_NOTEBOOK = """python -c "
import nbformat.v4 as v4, nbformat
code = 'import json, model; json.dump(dict(score=0.9 * model.SCALE), open(\\"metrics.json\\", \\"w\\"))'
kernel = dict(kernelspec=dict(name='python3', display_name='Python', language='python'))
nbformat.write(v4.new_notebook(cells=[v4.new_code_cell(code)], metadata=kernel), 'study.ipynb')"
"""

PYPROJECT = """
[project]
name = "tiny"
version = "1"
requires-python = ">=3.11"
dependencies = ["six==1.16.0"]
"""

PACKAGING = """
readme = "README.md"
scripts = {fit = "tiny:main"}
[build-system]
requires = ["setuptools"]
build-backend = "setuptools.build_meta"
"""
PACKAGE = "import json\ndef main(): print(json.dumps({'score': 0.9}))\n"

CMAKE_LISTS = "cmake_minimum_required(VERSION 3.10)\nproject(tiny C)\nadd_executable(fit fit.c)\n"
MAKEFILE = "run: fit\n\t@./fit\nfit: fit.o\n\tcc -o fit fit.o\nfit.o: fit.c rate.h\n\tcc -c fit.c\n"
FIT_C = '#include <stdio.h>\n#include "rate.h"\nint main() { printf("{\\"score\\": %f}\\n", RATE); }\n'

TEST = """
import json, model
def test_score(rows):
    print(); print(json.dumps({"score": model.SCALE * rows}))
"""
CONFTEST = "import pytest\n@pytest.fixture\ndef rows(): return float(open('tests/rows.txt').read())\n"

NODE = """
const rows = require("fs").promises.readFile("data/rows.txt", "utf8");
rows.then(text => console.log(JSON.stringify({score: require("./model").scale * text * require("stats").rate})));
"""
# Installs a package of this name and version, made on the spot, with these options for npm.
NPM_INSTALL = """
mkdir -p ../{0} && echo '{{"name": "{0}", "version": "{1}"}}' > ../{0}/package.json &&
echo 'exports.rate = "{1}".length' > ../{0}/index.js &&
npm install --silent {2} "../$(cd .. && npm pack --silent ./{0})"
"""

ROWS = {"data/rows.txt": "0.9\n"}
PROJECTS = {
    "DataLoader with workers": Project(
        "python train.py",
        {"train.py": DATALOADER, **MODEL} | {f"data/{number}.txt": "0.9" for number in range(4)},
        {"a row": edit("data/3.txt"), "a new row": "echo 0.1 > data/new.txt", "a worker's module": edit("model.py")},
        ignored="data/",
    ),
    "torchrun": Project(
        "torchrun --standalone --local-addr 127.0.0.1 --nproc-per-node 2 train.py",
        {"train.py": TORCHRUN, "shards/0.txt": "0.9", "shards/1.txt": "0.9", **MODEL},
        {"rank 1's shard": edit("shards/1.txt"), "a module": edit("model.py")},
    ),
    "torch.compile": Project(
        "python train.py", {"train.py": COMPILE + REPORT, **MODEL}, {"a module": edit("model.py")}
    ),
    "Trainer and datasets, warm cache": Project(
        "python train.py",
        {"train.py": TRAINER + REPORT, "make_model.py": MAKE_MODEL, "data/train.jsonl": '{"input_ids": [1, 2, 9]}\n'},
        {"the data": "sed -i s/9/3/ data/train.jsonl", "the weights": "python make_model.py 1"},
        ignored="checkpoints/ pretrained/ data/",
        setup="python make_model.py 0",
        warm=True,
    ),
    "pandas on Parquet": Project(
        "python train.py",
        {
            "train.py": "import pandas\nscore = sum(pandas.read_parquet(p).x.sum() for p in ('one.pq', 'parts'))"
            + REPORT
        },
        {
            "a file": WRITE_PARQUET.format(0.1, "one.pq"),
            "a file in a folder": WRITE_PARQUET.format(0.1, "parts/0.pq"),
            "a new file in it": WRITE_PARQUET.format(0.1, "parts/1.pq"),
        },
        ignored="*.pq",
        setup=f"mkdir parts; {WRITE_PARQUET.format(0.9, 'one.pq')}; {WRITE_PARQUET.format(0.9, 'parts/0.pq')}",
    ),
    "Lightning": Project(
        "python train.py",
        {"train.py": LIGHTNING + REPORT, **ROWS},
        {"the data": edit("data/rows.txt")},
        "lightning_logs/",
    ),
    "Hydra": Project(
        "python train.py",
        {"train.py": HYDRA, "conf/config.yaml": "defaults: [optimiser: sgd]", "conf/optimiser/sgd.yaml": "rate: 0.9"},
        {"a config group": edit("conf/optimiser/sgd.yaml")},
        ignored="outputs/",
    ),
    "MLflow": Project(
        "python train.py",
        {"train.py": MLFLOW + REPORT, **ROWS},
        {"the data": edit("data/rows.txt")},
        "mlruns/ mlflow.db",
    ),
    "W&B": Project(
        "python train.py", {"train.py": WANDB + REPORT, **ROWS}, {"the data": edit("data/rows.txt")}, "wandb/"
    ),
    "papermill": Project(
        "sh -c 'papermill study.ipynb executed.ipynb && python -m json.tool --compact metrics.json'",
        MODEL,
        {"a cell": "sed -i 's/score=0.9/score=0.1/' study.ipynb", "a module": edit("model.py")},
        ignored="executed.ipynb metrics.json",
        setup=MAKE_NOTEBOOK,
    ),
    "uv run": Project(
        "uv run train.py",
        {"train.py": "import six, model\nscore = model.SCALE" + REPORT, "pyproject.toml": PYPROJECT, **MODEL},
        {"a module": edit("model.py"), "a package": "uv add -q six==1.17.0"},
        ignored=".venv/",
        linter="uv add -q --no-sync --dev ruff==$RUFF",
    ),
    "uv run, installing the project": Project(
        "uv run fit",
        {"src/tiny/__init__.py": PACKAGE, "pyproject.toml": PYPROJECT + PACKAGING, "README.md": ""},
        {"a module": edit("src/tiny/__init__.py")},
        ignored=".venv/ *.egg-info",
        linter="uv add -q --no-sync --dev ruff==$RUFF",
    ),
    "conda environment": Project(
        "micromamba run -p ../env python train.py",
        {"train.py": "import six, model\nscore = model.SCALE" + REPORT, **MODEL},
        {
            "a module": edit("model.py"),
            "a package": "micromamba install -qy --offline -c conda-forge -p ../env six=1.17.0",
        },
        setup="micromamba create -qy --offline -c conda-forge -p ../env python=3.12 six=1.16.0",
        linter="micromamba install -qy --offline -c conda-forge -p ../env pyflakes=$PYFLAKES",
    ),
    "make, warm build": Project(
        "make -s",
        {"Makefile": MAKEFILE, "fit.c": FIT_C, "rate.h": "#define RATE 0.9\n"},
        {"a header": edit("rate.h")},
        ignored="fit *.o",
        warm=True,
    ),
    "CMake, cold build": Project(
        "sh -c 'cmake -S . -B build && cmake --build build && build/fit'",
        {"CMakeLists.txt": CMAKE_LISTS, "fit.c": FIT_C, "rate.h": "#define RATE 0.9\n"},
        {"a header": edit("rate.h")},
        ignored="build/",
    ),
    "pytest": Project(
        "python -m pytest -qs tests",
        {"tests/test_score.py": TEST, "tests/conftest.py": CONFTEST, "tests/rows.txt": "0.9", **MODEL}
        | {"pyproject.toml": PYPROJECT + '[tool.pytest.ini_options]\npythonpath = ["."]\n'},
        {"a fixture's data": edit("tests/rows.txt"), "a module": edit("model.py")},
        ignored=".pytest_cache/",
        linter=f"uv add -q --frozen --dev ruff==$RUFF; {Project._field_defaults['linter']}",
    ),
    "Node": Project(
        "node train.js",
        {"train.js": NODE, "model.js": "exports.scale = 0.9\n", "package.json": '{"name": "tiny"}', **ROWS},
        {
            "the data": edit("data/rows.txt"),
            "a module": edit("model.js"),
            "a package": NPM_INSTALL.format("stats", "10.0.0", ""),
        },
        ignored="node_modules/",
        setup=NPM_INSTALL.format("stats", "1.0.0", ""),
        linter=NPM_INSTALL.format("lint", "'$PYFLAKES'", "--save-dev"),
    ),
    "git-lfs": Project(
        "python train.py",
        {"train.py": "score = open('weights.bin').read()" + REPORT, "weights.bin": "0.9"},
        {"the weights": edit("weights.bin")},
        setup="git lfs install --local; git lfs track '*.bin'",
    ),
}
