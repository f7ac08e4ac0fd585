"""Make the golden ledger of format 2, with the `ara` on the PATH: python tests/golden/make_format2.py

Run it only with a release that writes format 2. The bundle stands for the ledgers that people have, so a test
that fails on it asks for a new format or a frozen rule, and never for a new bundle.
"""

import json
import os
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
SCRIPTS = {
    "score.sh": r"""awk -v s="$1" -v l="$2" 'BEGIN { printf "{\"acc\": %.4f}\n", l + (s * s % 7) / 100 }'""",
    "prepare.sh": 'cp rows.txt "$1/rows"',
    "evaluate.sh": r"""awk -v r="$2" -v s="$3" '{ printf "{\"val\": %f}\n", $1 - (r - 2) ^ 2 + s % 10 / 10 }' "$1/rows" """,
    "items.sh": """awk -v n="$1" 'BEGIN { print "id,right"; for (i = 0; i < 60; i++) print i "," (i % n > 0) }' > "$2" """,
    "table.sh": r"""printf 'step,loss\n1,0.9\n2,0.5\n3,0.%s\n' "$(($1 + 1))" > "$2" """,
    "kept.sh": r"""echo "{\"acc\": 0.9$1}" """,
    "rows.txt": "50",
}
SCORE = ["--metrics", "stdout", "--command", "sh score.sh {seed} {level}"]


def make(folder):
    def call(*argv):
        return subprocess.run(argv, cwd=folder, capture_output=True, text=True, check=argv[0] == "git").stdout

    def add(name, *flags):
        call("ara", "claim", "add", name, "--statement", "It works.", *flags)

    def run(*arguments):
        return json.loads(call("ara", "run", *arguments, "--json"))["runs"][0]["record"]

    def write(name, text):
        (folder / name).write_text(text + "\n")
        call("git", "add", name)
        call("git", "commit", "-m", f"Write {name}")

    call("git", "init", "-b", "main")
    call("ara", "init")
    for name, text in SCRIPTS.items():
        write(name, text)
    arms = ["--arm", "a:level=0.8", "--arm", "b:level=0.7"]
    add("SHARED", *SCORE, *arms, "--gate", "ahead=a.acc > b.acc")
    add("BORROWS", "--from", "SHARED", "--gate", "high=a.acc > 0.5")
    run("SHARED", "BORROWS")
    add("LATE", "--from", "SHARED", "--gate", "low=b.acc < 0.9")
    run("LATE")
    call("ara", "audit", "SHARED", "--seeds", "7,8")
    call("ara", "note", "SHARED", "--insight", "It is quick.")

    add("MORE", *SCORE, "--param", "level=0.6", "--mean-gate", "good=acc > 0.59")
    run("MORE", "--until", "24")
    add("ABSENT", *SCORE, "--param", "level=0.5", "--gate", "good=acc > 0.9")
    run("ABSENT")
    call("git", "reset", "--hard", "HEAD~")
    write("claims/ABSENT.yaml", (folder / "claims/ABSENT.yaml").read_text().replace("0.9", "0.4"))
    call("ara", "retract", run("ABSENT", "--reason", "Too high."), "--reason", "The wrong machine.")
    run("ABSENT")

    stages = ["--stage", "prepare=sh prepare.sh {out}", "--command", "sh evaluate.sh {prepare} {rate} {seed}"]
    add(
        "SWEPT", *stages, "--metrics", "stdout", "--sweep", "rate=1,2,3", "--select", "max:val", "--gate", "g=val >= 50"
    )
    run("SWEPT")
    items = ["--command", "sh items.sh {n} {out}/items.csv", "--items", "{out}/items.csv", "--item-key", "id"]
    add("ITEMS", *items, "--arm", "a:n=10", "--arm", "b:n=2", "--item-gate", "ahead=a.right - b.right > 0")
    run("ITEMS")
    add(
        "SERIES",
        "--command",
        "sh table.sh {seed} {out}/m.csv",
        "--metrics",
        "{out}/m.csv",
        "--gate",
        "g=max(loss) < 0.6",
    )
    run("SERIES")
    add("KEPT", "--command", "sh kept.sh {seed}", "--metrics", "stdout", "--gate", "good=acc > 0.8")
    run("KEPT")
    write("kept.sh", SCRIPTS["kept.sh"] + "; true")
    call("ara", "keep", "KEPT", "--check")
    write("kept.sh", SCRIPTS["kept.sh"] + "; :")
    call("ara", "keep", "KEPT", "--reason", "Only shorter.")

    rows = json.loads(call("ara", "status", "--json"))["claims"]
    expected = {row["id"]: [row["status"], *row["qualifiers"]] for row in rows}
    (HERE / "format2.json").write_text(json.dumps(expected, indent=1) + "\n")
    call("git", "bundle", "create", str(HERE / "format2.bundle"), "HEAD", "main")


if __name__ == "__main__":
    os.environ.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
    for role in ("AUTHOR", "COMMITTER"):
        os.environ.update({f"GIT_{role}_NAME": "ara", f"GIT_{role}_EMAIL": "ara@ara.invalid"})
    with tempfile.TemporaryDirectory() as scratch:
        make(Path(scratch))
