"""Sample translations: some in the trial's own folder, and fewer for the claim's page."""

from pathlib import Path
from typing import NamedTuple

from ara_cli import probe

KEPT = 12  # in the folder, for each arm
PUBLISHED = 3  # on the page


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


def publish_samples(arm: str, samples: list[Sample]) -> None:
    """Show the first few on the claim's page. Never give it text of a real corpus."""
    for source, reference, output in samples[:PUBLISHED]:
        probe.sample(f"{arm}: {source} → {output} (reference: {reference})")
