"""The right number, or none, reaches the verdict of a real run."""

import json

import pytest

EARLY = """echo '{"epoch": 1, "acc": 0.95}'\n"""


def prepare(repo, script, metrics, gate="acc >= 0.9", **run):
    repo.write("fit.sh", script.encode())
    repo.claim(run={"command": "sh fit.sh {out}", "metrics": metrics, "seeds": [0]} | run, gates={"good": gate})
    repo.commit()


def published(repo):
    return "".join(path.read_text() for path in repo.root.glob("evidence/**/*") if path.is_file())


def test_an_indented_final_result_is_judged(repo):
    prepare(repo, EARLY + """printf 'final: {\\n  "acc": 0.1\\n}\\n'""", "stdout")
    assert repo.run(expect=None)["status"] == "refuted"


def test_an_unreadable_final_result_is_shown_and_not_published(repo):
    prepare(repo, EARLY + """echo "{'acc': tensor(0.$((120 + 3)))}"; seq 100 >&2""", "stdout")
    done = repo.ara("run", "C1", expect=5)
    assert "tensor(0.123)" in done.stderr + done.stdout
    assert "tensor(0.123)" not in published(repo)


@pytest.mark.parametrize(
    ("name", "text", "status"),
    [
        ("m.csv", "tags,acc\na|b,0.1\nc|d,0.95\n", "supported"),
        ("m.csv", 'hidden,acc\n"64,32","9,500"\n', "invalid"),
        ("m.csv", "epoch,acc\n1,0.5\n2,0.95\n3,\n", "invalid"),
        ("log.txt", '{"acc": 0.1}\n{"acc": 0.95}\n', "supported"),
    ],
)
def test_the_final_value_of_a_log(repo, name, text, status):
    prepare(repo, f"cat > $1/{name} <<'END'\n{text}END\n", f"{{out}}/{name}")
    assert repo.run(expect=None)["status"] == status


def test_appended_rows_are_read_under_their_own_header(repo):
    repo.write("log.csv", "acc,loss\n0.5,0.5\n")
    prepare(repo, "printf 'loss,acc\\n0.95,0.1\\n' >> log.csv", "log.csv")
    assert repo.run(expect=None)["status"] == "refuted"


def test_a_summary_sees_every_row_and_the_page_draws_them(repo):
    prepare(repo, "printf 'step,acc\\n1,0\\n2,0\\n3,1\\n' > $1/m.csv", "{out}/m.csv", "mean(acc) >= 0.9")
    assert repo.run(expect=None)["status"] == "refuted"
    assert (repo.records()[0] / "plot-curves.svg").exists()
    repo.ara("verify")


def test_a_new_gate_on_a_series_that_is_gone_needs_a_run(repo):
    script = "echo 0 >> $LAUNCHES; printf 'acc\\n0.1\\n0.95\\n' > $1/m.csv"
    prepare(repo, script, "{out}/m.csv")
    repo.run()
    assert repo.launches() == [0]
    prepare(repo, script, "{out}/m.csv", "min(acc) >= 0.9")
    assert repo.run("--reason", "The worst epoch matters.", expect=None)["status"] == "refuted"
    assert repo.launches() == [0]


def test_a_date_hides_no_unused_seed(repo):
    gate = {"check": "acc > 0.9", "over": "mean"}
    prepare(repo, """echo "{\\"acc\\": 0.95, \\"date\\": $(date +%s).$$}" """, "stdout", gate, seeds=[0, 1, 2])
    repo.run(expect=4)
    assert "seed unused" in repo.status()["qualifiers"]


def test_no_host_is_published(repo):
    prepare(repo, EARLY + "echo x > $1/events.out.tfevents.1700000000.$(echo private)-node.42.0", "stdout")
    repo.run()
    assert "tfevents.1700000000.HOST" in published(repo) and "private-node" not in published(repo)


def test_a_benchmark_of_25_megabytes_gives_a_small_record(repo):
    benchmarks = [{"stats": {"mean": 0.25, "data": [0.123456789012345678] * 320_000}}] * 4
    report = {"machine_info": {"node": "private-node"}, "benchmarks": benchmarks}
    path = repo.write("../bench.json", json.dumps(report).encode())
    assert path.stat().st_size > 25_000_000
    repo.claim(gates={"fast": "benchmarks[3].stats.mean < 1"}, run={"seeds": [0]})
    repo.ara("record", "C1", f"0={path}")
    assert repo.status()["status"] == "supported" and len(published(repo)) < 50_000
    assert "private-node" not in published(repo)
