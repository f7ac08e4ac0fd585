"""Which nodes of the source's tree each token of a translation read, and a drawing of that."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from rich.cells import cell_len

from treeheap.algebra.address import children, depth, heap_size

SHADES = "·░▒▓█"
SHADE_STARTS = (0.05, 0.15, 0.30, 0.60)  # the least mass of each shade after the first


class Route(NamedTuple):
    """One translation's reading. Nodes have their heap indices: the root is 0, and its children 1 and 2."""

    source: list[str]  # the tokens at the leaves
    output: list[str]  # the translation's tokens
    leaves: int  # the heap's width
    mass: list[dict[int, float]]  # for each output token, the share of its context that came from each node

    def tokens_under(self, node: int) -> list[str]:
        """The source tokens that were folded into a node."""
        span = self.leaves >> depth(node)
        first = (node + 1) * span - self.leaves
        return self.source[first : first + span]

    def draw(self) -> str:
        """A column for each output token and a row for each node, shaded by mass; the tree stands on the right."""
        labels = [token.strip() or "␣" for token in self.output]
        widths = [max(2, cell_len(label)) for label in labels]
        lines = [" ".join(label + " " * (width - cell_len(label)) for label, width in zip(labels, widths, strict=True))]
        for node, branch in self._rows(0, "", ""):
            shades = [SHADES[bisect_right(SHADE_STARTS, mass.get(node, 0.0))] for mass in self.mass]
            cells = " ".join(shade * width for shade, width in zip(shades, widths, strict=True))
            lines.append(f"{cells}  {branch}{''.join(self.tokens_under(node)).strip()}")
        key = ", ".join(f"{shade} {start:.0%}" for shade, start in zip(SHADES[1:], SHADE_STARTS, strict=True))
        lines.append(f"A token's share from a node is at least: {key}")
        return "\n".join(line.rstrip() for line in lines)

    def _rows(self, node: int, branch: str, indent: str) -> Iterator[tuple[int, str]]:
        """The node and the visible ones under it, each with the lines that lead to it."""
        yield node, branch
        visible = heap_size(self.leaves.bit_length() - 2)  # all but the leaves
        below = [child for child in children(node) if child < visible and self.tokens_under(child)]
        for child in below:
            if child == below[-1]:
                yield from self._rows(child, indent + "└─ ", indent + "   ")
            else:
                yield from self._rows(child, indent + "├─ ", indent + "│  ")
