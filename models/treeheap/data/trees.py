"""Dependency trees, for syntax: from the grammar, or from a CoNLL-U file."""

from collections import Counter
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import conllu
from conllu.exceptions import ParseException

from ara_cli import probe
from treeheap.data import source
from treeheap.data.files import lines, note_dropped
from treeheap.data.grammar import Tree, generate
from treeheap.data.splits import requested, split
from treeheap.params import with_defaults

__all__ = ["Tree", "Trees", "load_trees", "read_trees"]

DEFAULTS = {"train_size": 700, "test_size": 300}
NO_HEAD = -2  # for a word whose head is left blank; -1 is the root's


class Trees(NamedTuple):
    """A treebank, shuffled and split."""

    train: list[Tree]
    valid: list[Tree]
    test: list[Tree]


def load_trees(trial: probe.Trial) -> Trees:
    """The trial's treebank. It reads the common params only."""
    wanted = requested(with_defaults(trial, DEFAULTS))
    path = source.locate(trial, source.ENGLISH_EWT)
    trees = read_trees(path) if path else [sentence.tree for sentence in generate(sum(wanted), trial.seed)]
    name = path.name if path else source.GENERATED
    return Trees(*split(trees, lambda tree: " ".join(tree.words).casefold(), wanted, trial.seed, name, "trees"))


def read_trees(path: Path) -> list[Tree]:
    """The distinct trees of a CoNLL-U file, without its multi-word tokens and empty nodes."""
    kept: dict[Tree, None] = {}
    dropped: Counter[str] = Counter()
    for filled, block in groupby(enumerate(lines(path), 1), lambda row: bool(row[1].strip())):
        rows = [(number, line) for number, line in block if not line.startswith("#")]
        if not filled or not rows:
            continue
        tree = _parse(rows, path.name)
        if not _is_tree(tree.heads):
            dropped["whose heads form no tree"] += 1
        elif tree in kept:
            dropped["repeated"] += 1
        else:
            kept[tree] = None
    note_dropped(dropped, len(kept) + dropped.total(), "trees")
    return list(kept)


def _parse(rows: list[tuple[int, str]], name: str) -> Tree:
    for number, line in rows:
        columns = line.count("\t") + 1
        if columns < 8:
            probe.refuse(
                f"{name}:{number}: CoNLL-U has 10 columns separated by tabs, and this line has {columns}. "
                "Give a treebank in CoNLL-U, with # before each comment."
            )
    try:
        (sentence,) = conllu.parse("\n".join(line for _, line in rows))
    except ParseException as error:
        probe.refuse(f"{name}:{rows[0][0]}: the sentence that starts here is not CoNLL-U ({error}). Mend or remove it.")
    words = [token for token in sentence if isinstance(token["id"], int)]
    if [word["id"] for word in words] != list(range(1, len(words) + 1)):
        probe.refuse(
            f"{name}:{rows[0][0]}: the words of the sentence that starts here are not numbered 1, 2, 3… "
            "Put a blank line between sentences, and none inside one."
        )
    return Tree(
        tuple(word["form"] for word in words),
        tuple(word["upos"] for word in words),
        tuple(NO_HEAD if word["head"] is None else word["head"] - 1 for word in words),
        tuple(word["deprel"] for word in words),
    )


def _is_tree(heads: tuple[int, ...]) -> bool:
    """One root, from which every word is reached."""
    children: dict[int, list[int]] = {}
    for word, head in enumerate(heads):
        children.setdefault(head, []).append(word)
    reached = [-1]
    for word in reached:
        reached += children.get(word, [])
    return heads.count(-1) == 1 and len(reached) == len(heads) + 1
