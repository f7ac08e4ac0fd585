"""Sample translations: some in the trial's own folder, and fewer for the claim's page."""

import json
from pathlib import Path
from typing import NamedTuple

KEPT = 12  # in the folder, for each arm
PUBLISHED = 3  # on the page, for each trial


class Sample(NamedTuple):
    """One test pair, and what a model made of it."""

    source: str
    reference: str
    output: str


def keep_samples(folder: Path, arm: str, samples: list[Sample]) -> None:
    """Write them to `samples-<arm>.txt`, which stays on this machine."""
    blocks = [
        f"source     {source}\nreference  {reference}\noutput     {output}\n" for source, reference, output in samples
    ]
    (folder / f"samples-{arm}.txt").write_text("\n".join(blocks), encoding="utf-8")


def publish_samples(folder: Path, arm: str, samples: list[Sample]) -> None:
    """Put the first few into the trial's findings, unless an earlier arm has. Never give it text of a real corpus."""
    path = folder / "findings.json"
    findings = json.loads(path.read_bytes()) if path.exists() else {}
    texts = [
        f"{arm}: {source} → {output} (reference: {reference})" for source, reference, output in samples[:PUBLISHED]
    ]
    findings.setdefault("samples", texts)
    path.write_text(json.dumps(findings))
