"""Check the algebra's laws on every small tree (M0-ALGEBRA-C01).

The laws use the letters of their formulas: a, b, x and y are forests, m and n their coefficients, and f, g and h
operations.
"""

import random
from collections.abc import Iterator
from itertools import combinations, product

import torch

from ara_cli import probe
from treeheap.algebra.address import mirror_path
from treeheap.algebra.hopf import Forest, antipode, counit, decompose, formal_sum
from treeheap.algebra.operad import as_operation, slots, substitute
from treeheap.algebra.tree import Tree, all_trees, free_addresses, mirror, nodes, plus, relabel
from treeheap.nn.heaps import Heaps
from treeheap.nn.kernel import Conjugate, Kernel
from treeheap.runtime import start


def coassociative(tree: Tree) -> bool:
    """(Δ ⊗ id)Δ = (id ⊗ Δ)Δ."""
    cuts = decompose(tree).items()
    left = formal_sum(((x, y, b), m * n) for (a, b), m in cuts for (x, y), n in decompose(a).items())
    right = formal_sum(((a, x, y), m * n) for (a, b), m in cuts for (x, y), n in decompose(b).items())
    return left == right


def counit_law(tree: Tree) -> bool:
    """(ε ⊗ id)Δ = id = (id ⊗ ε)Δ."""
    cuts = decompose(tree).items()
    left = formal_sum((b, counit(a) * m) for (a, b), m in cuts)
    right = formal_sum((a, counit(b) * m) for (a, b), m in cuts)
    return left == right == {Forest(tree): 1}


def antipode_law(tree: Tree) -> bool:
    """Σ S(a)·b = Σ a·S(b) = ε, which is zero on a tree. The first defines S; the second could fail."""
    cuts = decompose(tree).items()
    left = formal_sum((x * b, m * n) for (a, b), m in cuts for x, n in antipode(a).items())
    right = formal_sum((a * x, m * n) for (a, b), m in cuts for x, n in antipode(b).items())
    return left == right == {}


def operadic_cases(f: Tree, g: Tree, h: Tree) -> Iterator[bool]:
    """For each choice of slots, whether the order of two substitutions is immaterial."""
    outer = len(slots(f))
    inner = len(slots(g))
    for i, j in product(range(outer), range(inner)):  # h into g, g into f
        yield substitute(substitute(f, i, g), i + j, h) == substitute(f, i, substitute(g, j, h))
    for i, j in combinations(range(outer), 2):  # g and h side by side
        yield substitute(substitute(f, i, g), j + inner - 1, h) == substitute(substitute(f, j, h), i, g)


def commuting_cases(trees: list[Tree]) -> Iterator[bool]:
    """For two different trees and an address that is free in both, whether a ⊕ b = b ⊕ a."""
    with_addresses = [(tree, set(free_addresses(tree))) for tree in trees]
    for (a, free_in_a), (b, free_in_b) in combinations(with_addresses, 2):
        shared = free_in_a & free_in_b
        if shared:
            yield plus(a, min(shared), b) == plus(b, min(shared), a)


def in_float64(trees: list[Tree], device: torch.device) -> Heaps:
    """The trees as heaps, exact enough for rounding not to hide a difference."""
    heaps = Heaps.from_trees(trees)
    return heaps.with_values(heaps.values.double()).to(device)


@torch.no_grad()
def conjugate_gaps(trees: list[Tree], hops: int, device: torch.device) -> tuple[float, float]:
    """How far σ⁻¹∘K∘σ is from K with exchanged weights, and from K itself. Here σ is the algebra's own, by address."""
    kernel = Kernel(1, 2, hops=hops).to(device, torch.float64)
    images = [mirror(tree) for tree in trees]
    heaps = in_float64(trees, device)
    on_images = kernel(in_float64(images, device))  # [B, N, 2]
    conjugate = torch.zeros_like(on_images)
    for row, (tree, image) in enumerate(zip(trees, images, strict=True)):
        number = {mirror_path(path): i for i, (path, _) in enumerate(nodes(image))}
        conjugate[row, : len(tree)] = on_images[row, [number[path] for path, _ in nodes(tree)]]
    error = max(float((conjugate - form(heaps)).abs().max()) for form in (kernel.swapped(), Conjugate(kernel)))
    return error, float((conjugate - kernel(heaps)).abs().max())


def main() -> None:
    """Count the violations of each law."""
    trial = probe.trial()
    params = trial.params
    device = start(trial)
    rng = random.Random(trial.seed)
    limit = params["max_nodes"]
    shapes = all_trees(limit)
    labelled = [relabel(shape, lambda _: rng.randrange(params["labels"])) for shape in shapes]
    trees = shapes + labelled

    small = [(len(tree), as_operation(tree)) for tree in labelled if len(tree) <= limit - 2]
    triples = [(f, g, h) for (i, f), (j, g), (k, h) in product(small, repeat=3) if i + j + k <= limit]
    operadic = [holds for triple in triples for holds in operadic_cases(*triple)]
    commuting = list(commuting_cases(labelled))
    gaps = [conjugate_gaps(labelled, hops, device) for hops in range(1, params["max_hops"] + 1)]
    probe.report(
        {
            "shapes": len(set(shapes)),
            "operadic_cases": len(operadic),
            "violations": {
                "coassociativity": sum(not coassociative(tree) for tree in trees),
                "counit": sum(not counit_law(tree) for tree in trees),
                "antipode": sum(not antipode_law(tree) for tree in trees),
                "operadic_associativity": operadic.count(False),
                "mirror_involution": sum(mirror(mirror(tree)) != tree for tree in trees),
            },
            "noncommuting_share": commuting.count(False) / max(len(commuting), 1),
            "conjugate_error": max(error for error, _ in gaps),
            "kernel_asymmetry": min(asymmetry for _, asymmetry in gaps),
        }
    )


if __name__ == "__main__":
    main()
