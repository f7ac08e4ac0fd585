"""The claim that a record holds."""

import json
from functools import lru_cache
from typing import Any

from ara_cli.schema.claim import Claim


def claim_from(content: dict[str, Any]) -> Claim:
    """The model of a stored claim. Most of a claim's records hold the same text, and share one model."""
    return _parsed(json.dumps(content))


@lru_cache(maxsize=64)
def _parsed(text: str) -> Claim:
    return Claim.model_validate(json.loads(text))
