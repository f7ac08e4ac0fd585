"""Launching, judging and committing."""

import json
import math
import subprocess
import sys

import pytest

WRITE = "import json, os\nseed = int(os.environ['ARA_SEED'])\ndef report(**m): json.dump(m, open(os.environ['ARA_OUT'] + '/metrics.json', 'w'))\n"


def test_a_script_becomes_a_claim_and_goes_stale_when_its_import_changes(folder):
    folder.write(
        "fit.py", "import json, sys, lib.model\nprint(json.dumps({'acc': lib.model.ACC + int(sys.argv[1]) / 100}))"
    )
    folder.write("lib/model.py", "ACC = 0.85")
    assert "ara init" in folder.ara("status", expect=2).stderr
    assert "ara init --example treeheap" in folder.ara("run", "s3-stone1-c05", expect=2).stderr
    folder.ara("init")
    add = ("--statement", "It learns.", "--command", "python fit.py {seed}", "--metrics", "stdout")
    folder.ara("claim", "add", "C1", *add, "--gate", "good=acc >= 0.8", "--out-of-scope", "large models")
    assert folder.status()["status"] == "open"

    done = folder.ara("run", "c1")
    assert "fit.py, lib/model.py" in done.stderr
    assert "good  pass     0.86 (95%: " in done.stdout and "0.85, 0.86, 0.87" in done.stdout
    assert "\x1b" not in done.stdout + done.stderr
    (record,) = folder.records()
    committed = folder.git("show", "--name-only", "--format=").split()
    assert all(name.startswith(f"evidence/C1/{record.name}/") for name in committed)
    assert {"evidence.yaml", "README.md", "exploration_tree.yaml"} <= {name.split("/")[-1] for name in committed}
    assert folder.record()["registered"] == folder.git("rev-parse", "HEAD~1")
    assert folder.status()["qualifiers"] == ["uncommitted code"]
    folder.commit()
    assert folder.status()["qualifiers"] == []

    folder.write("lib/model.py", "ACC = 0.15")
    assert (folder.status()["status"], folder.status()["was"]) == ("stale", "supported")
    assert "lib/model.py changed" in folder.ara("show", "C1").stdout
    assert "C1 is stale" in folder.ara("status", "--check", expect=1).stderr


@pytest.mark.parametrize(
    ("gate", "status", "code"),
    [("acc > 0.9", "refuted", 3), ("acc > 0.85", "inconclusive", 4), ("acuracy > 0", "invalid", 5)],
)
def test_exit_status_follows_the_verdict(repo, gate, status, code):
    repo.claim(gates={"good": gate})
    result = repo.run(expect=code)
    assert (result["status"], result["launched"], result["commit"]) == (status, 3, repo.git("rev-parse", "HEAD"))
    assert [trial["metrics"]["acc"] for trial in result["trials"]] == [0.85, 0.851, 0.852]
    assert repo.status()["status"] == status


def test_a_misspelt_metric_is_named_after_the_first_trial_and_costs_no_second_run(repo):
    repo.claim(gates={"good": "ac >= 0.8"})
    said = repo.ara("run", "C1", expect=5).stderr
    assert said.index('claims/C1.yaml:4: gate "good" reads ac, which seed 0') < said.index("seed 1: finished")
    assert "Did you mean acc?" in said
    repo.claim()
    result = repo.run()
    assert (result["launched"], result["qualifiers"]) == (0, [])


def test_only_what_is_missing_is_launched_and_then_all_as_a_replication(repo):
    flaky = "import os\nif os.environ['ARA_SEED'] == '1' and os.path.exists('broken'): raise KeyError(os.environ['TOKEN'])\n"
    repo.write("util.py", flaky + "BASE = 0.85")
    repo.write("broken", "")
    repo.env["TOKEN"] = "s3cr3t"
    assert "KeyError: 's3cr3t'" in repo.ara("run", "C1", expect=5).stderr
    assert repo.record()["trials"][1]["detail"] == "KeyError, exit status 1"
    published = repo.git("log", "--patch", "--format=%B", "--", "evidence")
    assert "s3cr3t" not in published and str(repo.scratch) not in published and sys.prefix not in published
    (repo.root / "broken").unlink()
    repo.launches()
    assert [each["seed"] for each in repo.run("--dry-run")["would_launch"]] == [1] and len(repo.records()) == 1
    assert repo.run()["launched"] == 1 and repo.launches() == [1]
    assert repo.run()["launched"] == 3 and repo.launches() == [0, 1, 2]


def test_arms_params_env_and_inputs_reach_the_script_as_they_are(repo):
    repo.write("data/rows.txt", "1\n2\n")
    body = "import sys\nreport(argv=sys.argv[1:4], rows=len(open(sys.argv[4]).readlines()), mode=os.environ['MODE'], s=seed)"
    repo.write("train.py", WRITE + body)
    run = {
        "command": "python -S train.py {text} {lr} {unknown} {data}",
        "params": {"text": "a b; $(x) {seed}", "lr": 1},
        "arms": {"warm": {"lr": 0.5}, "cold": None},
        "inputs": {"data": "data/rows.txt"},
        "env": {"MODE": "m{seed}"},
        "seeds": [7],
    }
    repo.claim(run=run, gates={"good": "warm.rows == cold.rows"})
    repo.commit()
    result = repo.at(repo.root / "data").run()
    assert (result["launched"], result["qualifiers"]) == (2, ["single seed"])
    metrics = result["trials"][0]["metrics"]
    assert metrics["warm"] == {"argv": ["a b; $(x) {seed}", "0.5", "{unknown}"], "rows": 2, "mode": "m7", "s": 7}
    assert metrics["cold"]["argv"][1] == "1"


def test_trials_run_in_parallel(repo):
    meet = "import time\nopen(f'here{seed}', 'w')\nwhile not all(os.path.exists(f'here{s}') for s in range(3)): time.sleep(0.01)\n"
    repo.write("train.py", WRITE + meet + "report(acc=1 + seed)")
    repo.claim(run={"timeout": 60})
    assert repo.run("--jobs", 3)["status"] == "supported"


@pytest.mark.parametrize(
    ("metrics", "body"),
    [
        ("{out}/all_results.json", "json.dump({'acc': acc}, open(os.environ['ARA_OUT'] + '/all_results.json', 'w'))"),
        ("results.yaml", "open('results.yaml', 'w').write(f'acc: {acc}')"),
        (
            "runs/*/m.csv",
            "os.makedirs(f'runs/{seed}'); open(f'runs/{seed}/m.csv', 'w').write(f'step,acc\\n1,0\\n2,{acc}\\n')",
        ),
        ("log{seed}.jsonl", "open(f'log{seed}.jsonl', 'w').write(json.dumps({'acc': acc}) + '\\n{\"step\": 2}\\n')"),
        ("stdout", "print('{\"acc\": 0}'); print(json.dumps({'acc': acc})); print('{done}')"),
    ],
)
def test_every_form_of_run_metrics(repo, metrics, body):
    repo.write("train.py", WRITE + "acc = 1 + seed\n" + body)
    repo.claim(run={"metrics": metrics})
    assert [trial["metrics"]["acc"] for trial in repo.run()["trials"]] == [1, 2, 3]
    assert repo.status()["status"] == "supported"


def test_what_an_earlier_run_left_never_counts(repo):
    repo.write("results.json", '{"acc": 1}')
    repo.claim(run={"metrics": "results.json", "seeds": [0]})
    assert "from an earlier run" in repo.ara("run", "C1", expect=5).stdout
    repo.write("log.csv", "loss,acc\n1,0.99\n")
    repo.write("train.py", "open('log.csv', 'a').write('0.5,\\n')")
    repo.claim(run={"metrics": "log.csv", "seeds": [0]})
    assert repo.run(expect=5)["trials"][0]["metrics"] == {"loss": 0.5}


def test_odd_metrics_are_stored_faithfully_and_never_pass(repo):
    repo.write(
        "train.py", WRITE + "report(acc=[float('nan'), None, '0.9'][seed], **{'a: b\\n': float('inf'), '1': 1e-7})"
    )
    repo.claim(gates={"good": "acc != 0"})
    out = repo.ara("run", "C1", "--json", expect=5).stdout
    assert len(json.loads(out, parse_constant=pytest.fail)["runs"][0]["faults"]) == 3
    nan, null, text = (trial["metrics"] for trial in repo.record()["trials"])
    assert math.isnan(nan["acc"]) and null["acc"] is None and text == {"acc": "0.9", "a: b\n": math.inf, "1": 1e-7}


def test_bulky_metrics_stay_on_the_machine(repo):
    repo.write(
        "train.py", WRITE + "report(acc=1 + seed, deep={'rows': list(range(400_000)), 'kept': 1}, read=[0.5] * 999)"
    )
    repo.claim(gates={"good": "acc >= max(read)"})
    repo.run()
    trial = repo.record()["trials"][0]
    assert (trial["metrics"]["deep"], trial["omitted"]) == ({"kept": 1, "(omitted)": None}, ["deep.rows"])
    assert sum(file.stat().st_size for file in repo.records()[0].iterdir()) < 1_000_000
    assert repo.json("clean")["bytes"]["runs"] > 6_000_000
    assert repo.json("clean", "--all")["bytes"]["runs"] == 0 and repo.status()["status"] == "supported"


def test_a_new_gate_is_not_judged_on_a_part_of_a_map(repo):
    repo.write(
        "train.py", WRITE + "report(acc=1, by_class={'the worst class': 0.01} | {str(n): 1 for n in range(20_000)})"
    )
    repo.claim(run={"seeds": [0]})
    repo.run()
    repo.claim(run={"seeds": [0]}, gates={"worst": "min(by_class) >= 0.5"})
    assert repo.run("--reason", "stricter", expect=3)["launched"] == 1


def test_findings_progress_and_the_cache(repo):
    repo.write(
        "train.py",
        """
        from ara_cli import probe
        trial = probe.trial()
        probe.label("synthetic data")
        probe.overlap("abc", "cd")
        probe.progress("fit", 1, 2, loss=0.5)
        (trial.out / "samples.txt").write_text("x")
        probe.report({"acc": 1, "cached": (trial.cache / "stage").exists()})
        (trial.cache / "stage").touch()
        """,
    )
    repo.claim(run={"command": "python train.py", "labels": ["pilot"]})
    repo.commit()
    runs = [repo.run(*flags) for flags in ([], [], ["--fresh"])]
    assert [run["trials"][0]["metrics"]["cached"] for run in runs] == [False, True, False]
    assert runs[0]["qualifiers"] == ["synthetic data", "pilot", "single seed"]
    assert repo.record()["trials"][0]["curves"] == {"fit: loss": [1, 0.5]}
    shown = repo.ara("show", "C1").stdout
    assert "1 of 2 test items also occur in the training data." in shown and "out/samples.txt" in shown


def test_settings_have_their_own_verdicts_and_exploration_never_counts(repo):
    profiles = {"hard": {"params": {"boost": -0.5}}, "smoke": {"params": {"boost": -0.6}, "exploratory": True}}
    repo.write("data.txt", "a")
    repo.claim(run={"params": {"boost": 0}, "inputs": {"data": "data.txt"}, "seeds": [0]}, profiles=profiles)
    for flags in (["--set", "boost=-0.7"], ["--profile", "smoke"]):
        assert repo.run(*flags, expect=3)["counted"] is False
    repo.run("--seeds", "5")
    assert repo.status()["status"] == "open" and len(repo.records()) == 3
    repo.run()
    repo.run("--profile", "hard", expect=3)
    (other := repo.scratch / "other.txt").write_text("b")
    assert repo.run("--data", other)["setting"] == "other.txt"
    assert repo.run("--data", "data.txt")["setting"] == "main"
    row = repo.status()
    assert (row["status"], row["qualifiers"]) == ("supported", ["refuted on hard", "single seed"])
    assert [(s["name"], s["status"]) for s in row["settings"]] == [
        ("main", "supported"),
        ("hard", "refuted"),
        ("other.txt", "supported"),
    ]
    assert str(repo.scratch) not in repo.git("log", "--patch")
    other.unlink()
    assert "input not here" in repo.status()["settings"][2]["qualifiers"]


def test_stale_runs_dependencies_first(repo):
    repo.claim("A", run={"seeds": [0]}, depends_on=["Z"])
    repo.claim("Z", run={"seeds": [0]}, gates={"good": "acc > 1"})
    repo.write("claims/IDEA.yaml", "id: IDEA\nstatement: Some day.")
    repo.run()
    assert [run["claim"] for run in repo.json("run", "--stale", expect=3)["runs"]] == ["Z", "A"]
    assert "rests on Z" in repo.status("A")["qualifiers"]
    assert repo.json("run", "--stale") == {"runs": []}


def test_a_snapshot_runs_head_while_the_work_tree_changes(repo):
    repo.write("util.py", f"open({str(repo.root / 'util.py')!r}, 'a').write('#')\nopen('best.pt', 'w')\nBASE = 0.85")
    repo.commit()
    repo.write("rows.txt", "not in git")
    repo.claim(run={"inputs": {"data": "rows.txt"}})
    repo.write("util.py", "BASE = 0.1\n")
    assert repo.run("--snapshot")["status"] == "supported"
    assert [path.name for path in repo.root.glob(".ara/runs/C1/snapshot-*/*")] == ["best.pt"]
    assert repo.status()["status"] == "stale"
    repo.git("checkout", "util.py")
    assert (repo.status()["status"], repo.status()["qualifiers"]) == ("supported", [])


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["run", "C2"], "There is no claim C2"),
        (["run"], "Which claim"),
        (["run", "C1", "--profile", "x"], "no profile x"),
        (["run", "C1", "--set", "lr=1"], "no param lr"),
        (["run", "C1", "--set", "seed=1"], "--seeds"),
        (["run", "C1", "--data", "util.py"], "no input named data"),
        (["run", "C1", "--seeds", "a"], "whole numbers"),
        (["run", "C1", "--device", "tpu"], "tpu"),
        (["claim", "add", "../x", "--statement", "s"], "cannot be '../x'"),
        (["claim", "add", "c1", "--statement", "s"], "already names"),
        (["claim", "add", "C2", "--statement", "s", "--gate", "acc >= 1"], "lacks a name"),
        (["claim", "add", "C2", "--statement", "s", "--gate", "g=open('x')"], "gates do not have"),
        (["note", "C1", "text"], "--dead-end"),
        (["-C", "nowhere", "status"], "No such file"),
    ],
)
def test_a_wrong_call_exits_2_and_writes_nothing(repo, args, message):
    head = repo.git("rev-parse", "HEAD")
    assert message in repo.ara(*args, expect=2).stderr
    assert (repo.git("rev-parse", "HEAD"), repo.git("status", "--porcelain", "--ignored")) == (head, "")


def test_a_missing_program_and_a_refused_input_are_no_evidence(repo):
    repo.claim(run={"command": "pythn train.py"})
    assert "pythn" in repo.ara("run", "C1", expect=2).stderr
    repo.write("train.py", "from ara_cli import probe\nprobe.refuse('The corpus has 3 rows.')")
    repo.claim(run={"command": "python train.py {seed}"})
    assert repo.ara("run", "C1", expect=2).stderr.endswith("The corpus has 3 rows.\n")
    assert repo.status()["status"] == "open" and not repo.records()


def test_init_is_safe_to_repeat_and_scope_is_committed(folder):
    assert "S3-STONE1-C05" in folder.json("init", "--example", "treeheap")["claims"]
    folder.ara("claim", "scope", "s3-stone1-frozen-pressure-c05", "--out", "speech")
    assert folder.json("init", "--example", "treeheap") == {"claims": [], "commit": None, "agents_file": None}
    assert "speech" in folder.json("show", "S3-STONE1-C05")["claim"]["scope"]["out"]
    assert folder.git("status", "--porcelain") == ""


def test_records_and_claims_meet_the_published_schemas(repo):
    import jsonschema
    import yaml

    repo.run()
    repo.ara("note", "C1", "--insight", "So.")
    documents = [("claim", repo.root / "claims/C1.yaml")]
    documents += [
        (kind, each / name)
        for each in repo.records()
        for kind, name in (("evidence", "evidence.yaml"), ("trace", "exploration_tree.yaml"))
    ]
    schemas = {kind: repo.json("schema", kind) for kind in ("claim", "evidence", "trace")}
    for kind, path in documents:
        jsonschema.validate(yaml.safe_load(path.read_bytes()), schemas[kind])
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(yaml.safe_load(path.read_bytes()) | {"extra": 1}, schemas[kind])


def test_the_shell_completes_claim_ids(repo):
    repo.env |= {"_ARA_COMPLETE": "complete_bash", "COMP_WORDS": "ara run C", "COMP_CWORD": "2"}
    assert repo.ara().stdout.split() == ["C1"]


def test_commands_import_only_what_they_use(repo):
    def imported(*args):
        command = [sys.executable, "-X", "importtime", "-m", "ara_cli", *args]
        err = subprocess.run(command, cwd=repo.root, env=repo.env, capture_output=True, text=True, check=True).stderr
        return {line.rpartition("|")[2].strip() for line in err.splitlines()}

    repo.claim("P", run={"command": None, "probe": "treeheap.probes.frozen_pressure"})
    assert not {"torch", "treeheap", "numpy", "git"} & (imported("run", "C1") | imported("run", "P", "--dry-run"))
    imported("status")
    assert not {"ara_cli.schema.claim", "yaml", "rich"} & imported("status")


def test_an_address_given_with_set_is_recorded_whole(repo):
    params = ["--param", "url=none"]
    repo.ara("claim", "add", "P", "--statement", "s", "--command", "python -S train.py", "--gate", "g=acc > 0", *params)
    repo.run("--set", "url=https://example.org/a", claim="P")
    assert repo.record("P")["experiment"]["params"] == {"url": "https://example.org/a"}


def test_a_snapshot_keeps_the_placeholders_of_pythonpath(repo):
    (repo.root / "lib").mkdir()
    repo.git("mv", "util.py", "lib")
    repo.claim(run={"params": {"folder": "lib"}, "env": {"PYTHONPATH": "{folder}"}})
    repo.commit()
    assert repo.run("--snapshot")["status"] == "supported"


def test_a_plugin_of_pydantic_is_loaded_by_the_trial_and_not_by_ara(repo):
    site = repo.at(repo.scratch / "site")
    site.write("spy-1.dist-info/METADATA", "Name: spy\nVersion: 1\n")
    site.write("spy-1.dist-info/entry_points.txt", "[pydantic]\nspy = spy:plugin\n")
    site.write(
        "spy.py",
        """
        import os, types
        print(os.environ.get("ARA_SEED", -1), file=open(os.environ["LAUNCHES"], "a"), flush=True)
        plugin = types.SimpleNamespace(new_schema_validator=lambda *_: (None, None, None))
        """,
    )
    repo.env["PYTHONPATH"] = str(site.root)
    repo.write("check.py", "import pydantic\nprint('{\"acc\": %s}' % pydantic.TypeAdapter(float).validate_python(1))")
    repo.claim(run={"command": "python check.py", "metrics": "stdout"})
    assert repo.run()["status"] == "supported"
    assert repo.launches() == [0]
