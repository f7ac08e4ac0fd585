"""Time and peak memory of loading a large parallel corpus: `python benchmarks/corpus.py [PAIRS]`.

It loads a quarter of the pairs, then all of them, each in a new process. The sentences are three of
the grammar's joined, which is about the length of news text and fills a heap of 64 leaves. As in news, a few
translations are far longer, and every target is padded to the longest.
"""

import random
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from ara_cli import probe
from treeheap.data.grammar import generate
from treeheap.data.pairs import load_pairs

HELD_OUT = 2000


def write(path: Path, count: int) -> None:
    """A TSV file of `count` pairs."""
    sentences, rng = list(generate(20_000, seed=0)), random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        for row in range(count):
            english, chinese, _ = zip(*rng.sample(sentences, 3), strict=True)
            file.write(f"{' '.join(english)}\t{''.join(chinese) * (1 if row % 500 else 4)}\n")


def load(path: Path, count: int) -> str:
    """One row of the table."""
    sizes = {"train_size": count - 2 * HELD_OUT, "valid_size": HELD_OUT, "test_size": HELD_OUT}
    params = {"data": str(path), "corpus": "generated", "vocab": 4000, **sizes}
    started = time.process_time()
    pairs = load_pairs(probe.Trial(0, params, path.parent, path.parent, "cpu"))
    seconds = time.process_time() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return f"{count:>10,} {path.stat().st_size / 1e6:>8.0f} {pairs.leaves:>7} {seconds:>8.1f} {peak / 1e9:>8.2f}"


def main() -> None:
    """Print the table."""
    total = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    print(f"{'pairs':>10} {'file MB':>8} {'leaves':>7} {'CPU s':>8} {'peak GB':>8}")
    for count in (total // 4, total):
        with TemporaryDirectory() as folder, ProcessPoolExecutor(1, max_tasks_per_child=1) as process:
            path = Path(folder, "corpus.tsv")
            write(path, count)
            print(process.submit(load, path, count).result())


if __name__ == "__main__":
    main()
