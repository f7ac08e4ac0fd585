"""What a person sees on a terminal."""

import fcntl
import os
import pty
import re
import struct
import termios

import pytest
from rich.cells import cell_len

LONG = "A-VERY-LONG-CLAIM-IDENTIFIER-C01"
HOSTILE = "[red]中文[/red] | <script> `x` :smile: \x1b[2J"


def on_terminal(repo, *args, columns=80, typed=b"", **env):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 50, columns, 0, 0))
    repo.env = (
        {k: v for k, v in repo.env.items() if k not in ("COLUMNS", "NO_COLOR")} | {"TERM": "xterm-256color"} | env
    )
    process = repo.start(*args, stdin=theirs, stdout=theirs, stderr=theirs)
    os.close(theirs)
    os.write(ours, typed)
    seen = b""
    with open(ours, "rb", buffering=0) as screen:
        try:
            while chunk := screen.read(65536):
                seen += chunk
        except OSError:  # how Linux says that the other end has closed
            pass
    return process.wait(), seen.decode()


@pytest.mark.parametrize("columns", [80, 160])
def test_nothing_is_cut_and_text_stays_text(repo, columns):
    labels = ["synthetic data", "pilot", "a rather long label", HOSTILE]
    repo.claim(
        LONG,
        statement=HOSTILE,
        run={"labels": labels},
        gates={"a_gate_with_a_long_name": "acc > 0.85 and acc + acc + acc < 100000"},
    )
    repo.run(claim=LONG, expect=4)
    repo.write("util.py", "BASE = 1")
    for command in (["status"], ["show", LONG]):
        _, raw = on_terminal(repo, *command, columns=columns)
        text = re.sub(r"\x1b\[[0-9;]*m", "", raw)
        assert raw != text and "\x1b" not in text
        assert LONG in text and "stale (was inconclusive)" in text and "[red]中文[/red]" in text and ":smile:" in text
        assert max(map(cell_len, text.splitlines())) <= columns
    assert not re.search(r"\x1b\[[0-9;]*3\dm", on_terminal(repo, "status", NO_COLOR="1")[1])
    assert "\x1b" not in repo.ara("show", LONG).stdout


def test_a_wide_audit_breaks_no_status_and_no_name(repo):
    variants = {f"a_long_variant_{n}": {"boost": -0.051 - n / 1e5} for n in range(4)}
    gates = {f"a_gate_with_a_long_name_{n}": "acc >= 0.8" for n in range(6)}
    repo.claim(run={"params": {"boost": 0}}, gates=gates, ablations={"boost": variants})
    _, raw = on_terminal(repo, "audit", "C1", "--ablate", "boost")
    table = re.sub(r"\x1b\[[0-9;]*m", "", raw).partition("Boost")[2].partition("The claim depends")[0]
    assert [table.count(word) for word in ("inconclusive", "undecided", *variants)] == [4, 24, 1, 1, 1, 1]
    assert max(map(cell_len, table.splitlines())) <= 80


def test_progress_shows_stage_step_loss_and_time_left(repo):
    body = "for step in range(1, 9):\n    probe.progress('fit', step, 8, loss=0.25)\n    time.sleep(0.25)\nprobe.report({'acc': 1})"
    repo.write("train.py", "import time\nfrom ara_cli import probe\n" + body)
    repo.claim(run={"command": "python train.py"})
    assert re.search(r"seed 0 +fit .*\d/8 +loss 0.25 +0:\d\d left", on_terminal(repo, "run", "C1")[1])


def test_a_reason_is_asked_for(repo):
    repo.run()
    repo.claim(gates={"good": "acc > 0.1"})
    assert on_terminal(repo, "run", "C1", typed=b"\n")[0] == 2
    assert on_terminal(repo, "run", "C1", typed=b"too strict\n")[0] == 0
    assert repo.record()["reason"] == "too strict"


@pytest.mark.parametrize(
    "words", [["status"], ["status", "C"], ["show", "C1"], ["show", "C2"], ["status", "X"], ["run"]]
)
def test_a_command_without_flags_does_what_it_does_when_parsed(repo, words):
    repo.run()
    plain, parsed = repo.ara(*words, expect=None), repo.ara("-C", ".", *words, expect=None)
    assert (plain.returncode, plain.stdout, plain.stderr) == (parsed.returncode, parsed.stdout, parsed.stderr)
    assert plain.stdout or plain.stderr


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_reader_that_has_gone_is_no_cause_for_a_message(repo, flags):
    reader, writer = os.pipe()
    os.close(reader)
    repo.env["PYTHONUNBUFFERED"] = "1"
    process = repo.start("status", *flags, stdout=writer)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == ("", 1)
