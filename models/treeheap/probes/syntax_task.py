"""The task of S1-SYNTAX-C01: does this head govern a subject, an object, a modifier?

A model sees each word's part of speech and the unlabelled edges. The relations are only ever the answers.
"""

import random
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from treeheap.algebra.tree import Tree as Binary
from treeheap.data.trees import Tree
from treeheap.nn.heaps import Heaps

ROLES = {
    "subject": {"nsubj", "nsubjpass", "csubj", "csubjpass"},
    "object": {"obj", "dobj", "iobj"},
    "modifier": {"amod", "advmod", "nmod", "nummod"},
}


class Sentences(NamedTuple):
    """B sentences of at most N words, in word order."""

    heaps: Heaps  # a word's tag, one-hot, and its side of its head; left is the first child, right the next sibling
    heads: Tensor  # [B, N]: the head's position, or -1


class Answers(NamedTuple):
    """What is asked of those sentences."""

    asked: Tensor  # [B, N]: the words that have a dependent
    roles: Tensor  # [B, N, 3]: 1 for each role that the word governs


def first_child_next_sibling(heads: Sequence[int]) -> list[list[int]]:
    """For each word, the position of its first dependent and of its head's next dependent, or -1."""
    links = [[-1, -1] for _ in heads]
    for word in reversed(range(len(heads))):
        head = heads[word]
        if head >= 0:
            links[word][1] = links[head][0]  # the head's first dependent so far comes after this one
            links[head][0] = word
    return links


def shuffled(tree: Tree, rng: random.Random) -> Tree:
    """The same words in the same order, placed at random on the nodes of the same shape."""
    word_at = rng.sample(range(len(tree.heads)), len(tree.heads))
    heads = {word_at[node]: word_at[head] if head >= 0 else -1 for node, head in enumerate(tree.heads)}
    return tree._replace(heads=tuple(heads[word] for word in sorted(heads)))


def observed(tree: Tree) -> list[tuple[str, int]]:
    """Each word's tag, and its side: -1 before its head, 1 after it, 0 for the root."""
    sides = [_side(word, head) for word, head in enumerate(tree.heads)]
    return list(zip(map(str.upper, tree.tags), sides, strict=True))


def sentences(trees: Sequence[Tree], tags: Sequence[str], length: int, device: torch.device) -> Sentences:
    """The models' input. A tag that is not among `tags` is all zeros."""
    values = torch.zeros(len(trees), length, len(tags) + 1)
    children = torch.full((len(trees), length, 2), -1)
    heads = torch.full((len(trees), length), -1)
    for row, tree in enumerate(trees):
        words = len(tree.heads)
        values[row, :words] = torch.tensor([[*(tag == known for known in tags), side] for tag, side in observed(tree)])
        children[row, :words] = torch.tensor(first_child_next_sibling(tree.heads))
        heads[row, :words] = torch.tensor(tree.heads)
    present = torch.arange(length) < torch.tensor([len(tree.heads) for tree in trees])[:, None]
    return Sentences(Heaps(values, children, present).to(device), heads.to(device))


def answers(trees: Sequence[Tree], length: int, device: torch.device) -> Answers:
    """The roles that each head governs."""
    asked = torch.zeros(len(trees), length, dtype=torch.bool)
    roles = torch.zeros(len(trees), length, len(ROLES))
    for row, tree in enumerate(trees):
        for head, relation in zip(tree.heads, tree.relations, strict=True):
            if head >= 0:
                asked[row, head] = True
                for role, names in enumerate(ROLES.values()):
                    if relation.casefold().partition(":")[0] in names:
                        roles[row, head, role] = 1
    return Answers(asked.to(device), roles.to(device))


def head_trees(trees: Sequence[Tree]) -> list[Binary]:
    """Each head with all that depends on it, in binary form and in the order of `Answers.asked`."""
    found = []
    for tree in trees:
        links = first_child_next_sibling(tree.heads)
        values = observed(tree)
        found += [
            Binary(values[word], _chain(first, links, values)) for word, (first, _) in enumerate(links) if first >= 0
        ]
    return found


def macro_f1(predicted: Tensor, roles: Tensor) -> float:
    """F1 of yes-or-no predictions [heads, 3], averaged over the roles."""
    true_positives = (predicted * roles).sum(0)  # [3]
    return float((2 * true_positives / (predicted + roles).sum(0)).mean())


def _side(word: int, head: int) -> int:
    if head < 0:
        return 0
    return 1 if word > head else -1


def _chain(word: int, links: list[list[int]], values: list[tuple[str, int]]) -> Binary | None:
    """The binary tree of a word, its dependents and its later siblings."""
    if word < 0:
        return None
    first_child, next_sibling = links[word]
    return Binary(values[word], _chain(first_child, links, values), _chain(next_sibling, links, values))
