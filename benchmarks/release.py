"""The command line beside that of an earlier commit, as ratios from one run on one machine.

python benchmarks/release.py [small] [large] [--commit 4d61360]

Each side works on ledgers that its own `benchmarks/ledgers.py` has made, with the packages of this environment.
"""

import argparse
import compileall
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ledgers import sh

ROOT = Path(__file__).resolve().parents[1]
LAST_RELEASE = "4d61360"
LAUNCHER = "#!{python}\nimport sys\nsys.path.insert(0, {code!r})\nfrom ara_cli.__main__ import main\nmain()\n"
MAKE = """
import sys
from pathlib import Path
code, launcher, call = sys.argv[1:]
sys.path[:0] = [code, code + "/benchmarks"]
import ledgers
ledgers.ARA = launcher
eval(call, vars(ledgers))
"""


class Side(NamedTuple):
    """One version of ara, with a folder for its ledgers."""

    code: Path
    home: Path

    @property
    def ara(self) -> Path:
        return self.home / "ara"

    def install(self) -> None:
        compileall.compile_dir(self.code / "ara_cli", quiet=1)
        self.home.mkdir()
        self.ara.write_text(LAUNCHER.format(python=sys.executable, code=str(self.code)))
        self.ara.chmod(0o755)


def make(sides: list[Side], call: str) -> None:
    """Call a function of each side's `ledgers` module, in its folder."""
    for side in sides:
        sh(side.home, sys.executable, "-c", MAKE, side.code, side.ara, call)


def compare(
    sides: list[Side],
    title: str,
    ledger: str,
    command: str,
    rounds: int,
    before: Callable[[Side], object] | None = None,
) -> None:
    """Print each side's median, and the median of the rounds' ratios. `before` each call is not timed."""
    times: dict[Side, list[float]] = {side: [] for side in sides}
    for number in range(rounds):
        for side in reversed(sides) if number % 2 else sides:
            if before:
                before(side)
            began = time.perf_counter()
            sh(side.home / ledger, side.ara, *command.split())
            times[side].append(time.perf_counter() - began)
    then, now = times.values()
    ratio = statistics.median(earlier / later for earlier, later in zip(then, now, strict=True))
    print(f"{title:<48}{statistics.median(then):8.3f} s {statistics.median(now):8.3f} s {ratio:7.2f}×", flush=True)


def small(sides: list[Side]) -> None:
    make(sides, "with_claim(repository(Path('empty').resolve()))")
    make(sides, "with_claim(repository(Path('files').resolve(), 50_000))")
    make(sides, "ledger(Path('hundred').resolve(), 10, 10)")
    compare(sides, "--help", "empty", "--help", 21)
    compare(sides, "run", "empty", "run C", 21)
    compare(sides, "run, among 50,000 files", "files", "run C", 15)
    compare(sides, "status, 100 runs", "hundred", "status", 21)
    compare(sides, "the same with no cache", "hundred", "status", 21, lambda side: forget(side.home / "hundred"))


def large(sides: list[Side]) -> None:
    make(sides, "ledger(Path('large').resolve(), 1000, 10)")
    make(sides, "standard_folder(Path('standard').resolve(), 5000)")
    make(sides, "with_claim(repository(Path('imported').resolve()))")
    for side in sides:
        for name in ("large", "imported"):
            sh(side.home / name, "git", "tag", "start")

    def unreported(side: Side) -> None:
        start_again(side.home / "large")
        sh(side.home / "large", side.ara, "status")

    def run(side: Side) -> None:
        sh(side.home / "large", side.ara, "run", "C")

    compare(sides, "status with no cache, 10,000 runs", "large", "status", 3, lambda side: forget(side.home / "large"))
    compare(sides, "status", "large", "status", 11)
    compare(sides, "show", "large", "show C0001", 21)
    compare(sides, "report with no cache", "large", "report", 3, lambda side: start_again(side.home / "large"))
    compare(sides, "report, after a status", "large", "report", 3, unreported)
    compare(sides, "verify", "large", "verify", 3)
    compare(sides, "run", "large", "run C", 21)
    compare(sides, "report, after one more run", "large", "report", 3, run)
    compare(sides, "import", "imported", "import ../standard", 3, lambda side: start_again(side.home / "imported"))
    compare(sides, "export", "imported", "export ../out", 3, lambda side: shutil.rmtree(side.home / "out", True))


def forget(ledger: Path) -> None:
    shutil.rmtree(ledger / ".git/ara/top/cache", ignore_errors=True)


def start_again(ledger: Path) -> None:
    """Put a ledger back as it was made, down to git's objects, which would spare the next commit its writing."""
    sh(ledger, "sh", "-c", "git reset --hard start && git reflog expire --expire=now --all && git prune --expire=now")
    forget(ledger)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--commit", default=LAST_RELEASE)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        # A background repack would land in somebody's timing.
        (scratch / "gitconfig").write_text("[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n")
        os.environ["GIT_CONFIG_GLOBAL"] = str(scratch / "gitconfig")
        archive = subprocess.run(["git", "archive", options.commit], cwd=ROOT, check=True, capture_output=True).stdout
        (scratch / "code").mkdir()
        subprocess.run(["tar", "-x"], cwd=scratch / "code", input=archive, check=True)
        sides = [Side(scratch / "code", scratch / "then"), Side(ROOT, scratch / "now")]
        for side in sides:
            side.install()
        print(f"{'':<48}{options.commit:>10} {'now':>10} {'as fast':>8}")
        parts = {"small": small, "large": large}
        for part in options.parts or parts:
            parts[part](sides)


if __name__ == "__main__":
    main()
