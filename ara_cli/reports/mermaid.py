"""The graphs on the pages: a claim's exploration tree, and the claims' dependencies."""

import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ara_cli.views import markdown, plain
from ara_cli.views.trace import Node

# Only the outline is coloured, so that GitHub's light and dark themes both keep their own fill and ink.
_OUTLINES = {
    "supported": "stroke:#2da44e,stroke-width:3px",
    "refuted": "stroke:#e5534b,stroke-width:3px",
    "inconclusive": "stroke:#c69026,stroke-width:3px",
    "stale": "stroke:#c69026,stroke-width:3px,stroke-dasharray:6 4",
    "invalid": "stroke:#b083f0,stroke-width:3px",
    "uncounted": "stroke:#8b949e,stroke-width:2px,stroke-dasharray:6 4",
}
# Mermaid also reads Markdown, bare addresses and the word "direction" inside a quoted label.
_SYNTAX = re.compile(r"[^\w ,.'()/?=-]|_|\.(?![\d ]|$)|(?<=direction) ", re.A)
_DRAWN_BRANCHES = 12
LONGEST = 50_000  # characters; Mermaid draws no longer source


class Box(NamedTuple):
    heading: str
    detail: str = ""
    outline: str = ""


def label(box: Box) -> str:
    """A box's text, with each sign that Mermaid could read as syntax written as a character code."""
    lines = [*textwrap.wrap(plain.line(box.heading, 80), 44), *textwrap.wrap(plain.line(box.detail, 120), 44)]
    coded = "<br>".join(_SYNTAX.sub(lambda found: _code(found[0]), line) for line in lines)
    # Even coded, `fa:fa-x` is an icon and `$$` opens a formula. A word joiner parts them, and has no width.
    return re.sub(r"#58;(?=fa-)|#36;(?=#36;)", r"\g<0>#8288;", coded)


def graph(boxes: Mapping[str, Box], edges: Iterable[tuple[str, str]]) -> str:
    """A flowchart from left to right."""
    names = {key: f"n{number}" for number, key in enumerate(boxes)}
    lines = ["flowchart LR", '  %%{init: {"flowchart": {"wrappingWidth": 360, "nodeSpacing": 20, "padding": 10}}}%%']
    for key, box in boxes.items():
        outline = f":::{box.outline}" if box.outline in _OUTLINES else ""
        lines.append(f'  {names[key]}["{label(box)}"]{outline}')
    lines += [f"  {names[start]} --> {names[end]}" for start, end in edges]
    used = {box.outline for box in boxes.values()}
    lines += [f"  classDef {name} {style}" for name, style in _OUTLINES.items() if name in used]
    return markdown.fence("\n".join(lines), "mermaid")


def tree(claim_id: str, question: Node) -> str:
    """A claim's exploration tree. Of a long one the latest branches are drawn, and failures before the others."""
    boxes, edges, left_out = {question["id"]: Box(claim_id)}, [], 0
    room = LONGEST - 2_000  # the rest is for the heading and the styles
    todo = [question]
    for parent in todo:
        children = parent.get("children", [])
        if parent["type"] == "experiment":  # a failed run's own box says that it is a dead end
            children = [child for child in children if child["type"] != "dead_end"]
        left_out += len(children)
        for child in _chosen(children, _DRAWN_BRANCHES if len(boxes) < 60 else 1):
            box = _box(child)
            box = box._replace(heading=f"{child['timestamp'][:10]} {box.heading}")
            room -= len(label(box).encode()) + 50  # with its name, its outline and its arrow
            if room > 0:
                boxes[child["id"]] = box
                edges.append((parent["id"], child["id"]))
                todo.append(child)
                left_out -= 1
    note = f"{left_out:,} earlier branches are not drawn; the history lists every record." if left_out else ""
    return markdown.blocks(graph(boxes, edges), note)


def _code(character: str) -> str:
    return f"#{ord(character)};" if character.isascii() or not character.isalnum() else character


def _chosen(nodes: Sequence[Node], count: int) -> list[Node]:
    def failed(node: Node) -> bool:
        return node["type"] in ("dead_end", "pivot") or node.get("status") in ("refuted", "invalid")

    ranked = sorted(range(len(nodes)), key=lambda index: (index >= len(nodes) - 3, failed(nodes[index]), index))
    return [nodes[index] for index in sorted(ranked[-count:])]


def _box(node: Node) -> Box:
    kind, title = node["type"], node["title"]
    if "status" in node:
        heading = f"{plain.line(title, 54)}: {node['status']}"  # a long title must not push the status out
        uncounted = node["status"] not in ("refuted", "invalid") and title.startswith(("Retracted", "Exploratory"))
        return Box(heading, node["result"], "uncounted" if uncounted else node["status"])
    if kind == "experiment":
        return Box(title, node["outcome"])
    if kind == "pivot":
        return Box(title, f"Reason: {node['reason']}", "inconclusive")
    if "rationale" in node:
        return Box(title, f"Reason: {node['rationale']}")
    return Box(kind.replace("_", " ").capitalize(), title, "refuted" if kind == "dead_end" else "")
