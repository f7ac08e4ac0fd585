"""Links from a shared page to records and to other claims."""

from collections.abc import Mapping
from typing import NamedTuple

from ara_cli.views import markdown as md

RECORD_HEADING = md.wide("Record", 27)
TO_INDEX = md.link("All claims", "../README.md")


class RecordLinks(NamedTuple):
    """Where the records lie that the page in the folder `here` of evidence/ names."""

    here: str
    folders: Mapping[str, str]  # of each record that is committed

    def to(self, record_id: str) -> str:
        label, folder = md.code(record_id), self.folders.get(record_id)
        if not folder:
            return f"{label} (not committed here)"
        way = "" if folder == self.here else f"../{folder}/"
        return md.link(label, f"{way}{record_id}/README.md")


def to_claim(claim_id: str) -> str:
    """A link from one claim's page to another's."""
    return md.link(md.text(claim_id), f"../{claim_id}/README.md")
