"""The ledger's ids for the claims of a folder."""

import re

from markdown_it.common.utils import unescapeAll

from ara_cli.exchange.artifact_folder import ArtifactFolder
from ara_cli.exchange.unique_ids import UniqueIds
from ara_cli.exchange.vocabulary import LEDGER_ID
from ara_cli.exchange.written_claim import WrittenClaim
from ara_cli.schema.field_types import check_id


class ClaimIds:
    """Gives each claim an id that is valid and unique. `claims` holds them under those ids."""

    def __init__(self, folder: ArtifactFolder, claims: list[WrittenClaim], prefix: str) -> None:
        self.claims: dict[str, WrittenClaim] = {}
        self._by_written_id: dict[str, str] = {}

        wanted_ids = [_wanted_id(folder, claim, prefix) for claim in claims]
        unique_ids = UniqueIds(ignore_case=True)
        for wanted in wanted_ids:
            unique_ids.reserve(wanted)
        for claim, wanted in zip(claims, wanted_ids, strict=True):
            claim_id = unique_ids.take(wanted)
            self.claims[claim_id] = claim
            written_id = claim.ids[0] if claim.ids else claim_id
            self._by_written_id.setdefault(written_id.casefold(), claim_id)
            if claim_id != wanted:
                folder.add_problem(claim.place, f"the id {wanted} is repeated; this claim became {claim_id}.")
        # Second ids, such as the H1 of `C01 / H1`, come last, so that none takes the place of a claim's first id.
        for claim_id, claim in self.claims.items():
            for second_id in claim.ids[1:]:
                self._by_written_id.setdefault(second_id.casefold(), claim_id)

    def lookup(self, written_id: str) -> str | None:
        """The ledger's id for the claim that the folder calls so, or None if it has no such claim."""
        return self._by_written_id.get(written_id.casefold())


def exported_id(claim: WrittenClaim) -> str:
    """The id that a claim had in the ledger that exported it; empty unless `ara export` wrote it."""
    written = claim.find_key(LEDGER_ID)
    return unescape_exported(written.text) if written else ""


def unescape_exported(text: str) -> str:
    """An export's text as it was in the ledger. Its only bare backticks are those that it put round a `$`."""
    return str(unescapeAll(re.sub(r"(\\.)|`", r"\1", text)))


def _wanted_id(folder: ArtifactFolder, claim: WrittenClaim, prefix: str) -> str:
    """The claim's own id after the prefix; or, with a problem, one that is made of its words."""
    own_id = exported_id(claim) or (claim.ids[0] if claim.ids else "")
    if own_id and _is_valid(prefix + own_id):
        return prefix + own_id
    words = re.findall(r"[^\W_]+", own_id or claim.title)
    made_up = (prefix + ("-".join(words) or "claim"))[:70].rstrip("-._")
    fault = f'"{own_id[:90]}" cannot be an id' if own_id else "this claim has no id"
    folder.add_problem(claim.place, f"{fault}; it became {made_up}.")
    return made_up


def _is_valid(claim_id: str) -> bool:
    try:
        check_id(claim_id)
    except ValueError:
        return False
    return True
