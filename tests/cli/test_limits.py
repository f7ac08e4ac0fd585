"""Input past a limit is refused by name, within a cap on memory."""

import resource
import sys

import pytest

HEAD = "id: C1\nstatement: s\n"
BOMB = "    a0: &a0 [x, x, x, x]\n" + "".join(
    f"    a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}, *a{n}]\n" for n in range(25)
)


def capped(repo, *args):
    def cap():
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_AS, (300_000_000, 300_000_000))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    process = repo.start(*args, preexec_fn=cap)
    out, err = process.communicate()
    return process.returncode, out + err


def huge(path):
    with path.open("wb") as file:
        file.truncate(400_000_000)  # more than the cap on memory


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "limit of 1 MB"),
        ("run:\n  params:\n" + BOMB, "limit of 1 MB"),
        ("run:\n  params:\n    a: " + "[" * 400_000, "limit of 32 levels"),
        ("gates:\n  g: " + "a + " * 600 + "a > 1", "limit is 2,000"),
        (f"run:\n  seeds: {list(range(1001))}", "1,000 seeds"),
        ("run:\n  repeats: 1000000000", "1000"),
    ],
    ids=["size", "aliases", "nesting", "gate", "seeds", "repeats"],
)
def test_claim_limits(repo, text, message):
    path = repo.write("claims/C1.yaml", HEAD + (text or ""))
    if text is None:
        huge(path)
    code, said = capped(repo, "run", "C1")
    assert code == 2 and message in said and len(said) < 400


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("m.json", None, "limit of 50 MB"),
        ("m.json", '{"a":' * 33 + "1" + "}" * 33, "limit of 32 levels"),
        ("m.json", '{"a":' + "[" * 1_000_000, "limit of 32 levels"),
        ("m.yaml", "p:\n" + BOMB, "limit of 50 MB"),
    ],
    ids=["size", "nesting", "runaway nesting", "aliases"],
)
def test_metrics_limits(repo, name, text, message):
    path = repo.write(f"../{name}", text or "")
    if text is None:
        huge(path)
    code, said = capped(repo, "record", "C1", f"0={path}")
    assert code == 2 and message in said
    repo.write("train.py", f"import os\nos.link({str(path)!r}, os.environ['ARA_OUT'] + '/{name}')")
    repo.claim(run={"metrics": f"{{out}}/{name}", "seeds": [0]})
    code, said = capped(repo, "run", "C1")
    assert code == 5 and message in said


def test_input_at_the_limits_is_taken(repo):
    deep = '{"a":' * 31 + "1" + "}" * 31
    repo.write("m.json", f'{{"acc": 1, "deep": {deep}}}')
    repo.claim(run={"seeds": list(range(1000))})
    repo.ara("record", "C1", *(f"{seed}=m.json" for seed in range(1000)))
    assert (repo.records()[0] / "evidence.yaml").stat().st_size < 1_000_000
    repo.write("claims/C2.yaml", "id: C2\nstatement: s\ngates: {g: acc > 0}")
    repo.ara("record", "C2", "0=m.json")
    assert "deep" in repo.record("C2")["trials"][0]["metrics"]
    repo.ara("verify")
