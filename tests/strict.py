"""The standard's strict rules, as of its checker ara-cli 0.1.15. Nothing here uses ara's own code.

Each function returns the rules that are broken, so an empty list is a pass.
"""

import re
from graphlib import CycleError, TopologicalSorter
from pathlib import Path, PurePosixPath

import yaml

TEXTS = {"id", "type", "title", "description", "support_level", "provenance", "timestamp"}
TEXT_LISTS = {"source_refs", "also_depends_on"}
BY_TYPE = {
    "experiment": {"result", "status", "exploration", "outcome"},
    "decision": {"choice", "rationale", "alternatives"},
    "dead_end": {"hypothesis", "failure_mode", "lesson", "why_failed"},
    "pivot": {"prior_direction", "new_direction", "reason", "lesson"},
}
YAML_LEVELS = 64
BODY_FOLDERS = ("figures", "proofs", "results", "tables")


def check_folder(root):
    """Every rule, on a whole folder."""
    root = Path(root)
    claims = _read(root / "logic/claims.md")
    return [
        *check_trace(_read(root / "trace/exploration_tree.yaml"), read_claims(claims)),
        *check_claims(claims),
        *check_evidence(root / "evidence"),
        *check_paper(_read(root / "PAPER.md")),
        *_check_sections(_read(root / "logic/concepts.md"), r"", "Definition"),
        *_check_sections(_read(root / "logic/related_work.md"), r"RW\d+", "DOI"),
    ]


def check_trace(text, claims=()):
    """The rules on `exploration_tree.yaml`, given the numbers of the claims beside it."""
    try:
        documents = list(yaml.load_all(text, yaml.CSafeLoader))
    except yaml.YAMLError as error:
        return [f"the trace is not YAML: {error}"]
    if len(documents) != 1 or not isinstance(documents[0], dict) or list(documents[0]) != ["tree"]:
        return ["the trace is not one document whose only key is tree"]
    tree = documents[0]["tree"]
    if not isinstance(tree, list) or not tree:
        return ["tree is not a list of nodes"]
    if _levels(documents[0]) >= YAML_LEVELS:
        return ["the trace is nested too deep for the checker's YAML reader"]
    faults, edges = [], {}
    todo = [(node, ()) for node in tree]
    for node, ancestors in todo:
        if found := _check_node(node):
            faults += found
            continue
        name, needs, children = node["id"], node.get("also_depends_on", []), node.get("children", [])
        if name in edges:
            faults.append(f"{name} is repeated")
        if len(set(needs)) < len(needs):
            faults.append(f"{name} repeats a dependency")
        faults += [
            f"{name} depends on itself or its ancestor {other}" for other in needs if other in (name, *ancestors)
        ]
        evidence = node.get("evidence", [])
        for item in [evidence] if isinstance(evidence, str) else evidence:
            if re.fullmatch(r"C\d+", item) and item not in claims:
                faults.append(f"{name} cites the unknown {item}")
        edges[name] = needs + [child.get("id") for child in children if isinstance(child, dict)]
        todo += [(child, (*ancestors, name)) for child in children]
    faults += [f"{name} names the unknown {other}" for name in edges for other in edges[name] if other not in edges]
    try:
        TopologicalSorter(edges).prepare()
    except CycleError as error:
        faults.append(f"a cycle: {error.args[1]}")
    return faults


def read_claims(text):
    """Each claim's title and one-line fields, by its number, as the checker sees them."""
    claims, fields = {}, {}
    for line in text.split("\n"):
        if line.startswith("## "):
            fields = {}
            if header := re.match(r"## (C\d+):\s*(\S.*)", line):
                claims[header[1]] = fields
                fields["title"] = header[2]
        elif field := re.match(r"\s*[-*] \*\*(.+?)\*\*:(.*)", line):
            fields[field[1].lower()] = field[2].strip()
    return claims


def check_claims(text):
    claims, numbers = read_claims(text), re.findall(r"(?m)^## (C\d+):[ \t]*\S", text)
    faults = [f"{number} has a dash after its id" for number in re.findall(r"(?m)^## (C\d+)[ \t]*[-–—]", text)]
    if len(numbers) > len(claims):
        faults.append("a claim's id is repeated")
    for line in re.findall(r"(?im)^\s*[-*] \*\*dependencies\*\*:(.*)", text):
        faults += [f"the dependency {other} is no claim" for other in re.findall(r"C\d+", line) if other not in claims]
    return faults


def check_evidence(folder):
    bodies = [path.stem for name in BODY_FOLDERS for path in sorted(folder.glob(f"{name}/*.md"))]
    indexed, column = set(), None
    for line in _read(folder / "README.md").split("\n"):
        if not line.strip().startswith("|"):
            column = None
            continue
        row = [cell.strip() for cell in line.strip().strip("|").split("|")]
        if column is None:
            column = next((index for index, cell in enumerate(row) if "file" in cell.lower()), 0)
            continue
        link = re.search(r"\]\((.*?)\)", row[column])
        cell = link[1] if link else row[column].strip("`")
        if link or "/" in cell or re.fullmatch(r"\S+\.\w+", cell):
            indexed.add(PurePosixPath(cell).stem)
    faults = [f"the body {name} has no row" for name in bodies if name not in indexed]
    faults += [f"the row {name} has no body" for name in sorted(indexed.difference(bodies))]
    if len(set(bodies)) < len(bodies):
        faults.append("a body's name is repeated")
    return faults


def check_paper(text):
    if not (front := re.match(r"\s*---\n(.*?)^---$", text, re.S | re.M)):
        return []
    try:
        keys = yaml.safe_load(front[1]) or {}
    except yaml.YAMLError:
        return ["the front matter is not YAML"]
    wrong = [key for key in ("title", "venue", "doi", "abstract") if not isinstance(keys.get(key, ""), str)]
    wrong += [key for key in ("authors", "keywords") if not _is_texts(keys.get(key, []))]
    if not isinstance(keys.get("year", 0), int | str):
        wrong.append("year")
    return [f"the front matter's {key} has the wrong type" for key in wrong]


def _levels(value):
    """How deep maps and lists are nested."""
    if not isinstance(value, dict | list):
        return 0
    items = value.values() if isinstance(value, dict) else value
    return 1 + max(map(_levels, items), default=0)


def _check_node(node):
    if not isinstance(node, dict) or not all(isinstance(node.get(k), str) and node[k].strip() for k in ("id", "type")):
        return [f"{node!r:.80} is no node with an id and a type"]
    faults = []
    for key, value in node.items():
        if key not in {*TEXTS, *TEXT_LISTS, "isolated", "evidence", "children", *BY_TYPE.get(node["type"], ())}:
            faults.append(f"{node['id']} cannot have {key}")
        elif not _has_its_type(key, value):
            faults.append(f"{node['id']} has the wrong kind of {key}")
    return faults


def _has_its_type(key, value):
    if key in (*TEXT_LISTS, "alternatives") or (key == "evidence" and isinstance(value, list)):
        return _is_texts(value)
    return isinstance(value, {"isolated": bool, "children": list}.get(key, str))


def _check_sections(text, heading, key):
    sections = [section for section in re.split(r"(?m)^## ", text)[1:] if re.match(heading, section)]
    bullet = rf"(?im)^\s*[-*] \*\*{key}\*\*:[ \t]*\S"
    return [f"{section.splitlines()[0]} has no {key}" for section in sections if not re.search(bullet, section)]


def _is_texts(value):
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _read(path):
    return path.read_text("utf-8") if path.exists() else ""
