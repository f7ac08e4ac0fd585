"""What the authors of an imported claim pointed to as its evidence."""

from ara_cli.exchange.vocabulary import role_of
from ara_cli.exchange.yaml_values import as_texts
from ara_cli.schema.claim import Claim


def evidence_pointers(claim: Claim) -> list[str]:
    """The texts that the authors wrote under Proof, Evidence and the like, word for word; none if it is not imported.

    They may name files, nodes or experiments of the authors' folder. They are users' text, so a page must escape them.
    """
    if not claim.imported:
        return []
    pointers = []
    for key, value in claim.imported.fields.items():
        if role_of(key) == "evidence":
            pointers += as_texts(value)
    return pointers
