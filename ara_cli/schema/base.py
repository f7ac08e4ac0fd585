"""What all of ara's models share."""

import hashlib
import json
from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator
from pydantic_core import PydanticUndefined

# Plain data as text, whatever the order of its keys.
canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":"), check_circular=False).encode


def fingerprint(data: Any) -> str:
    """SHA-256 of plain data, whatever the order of its keys."""
    return hashlib.sha256(canonical(data).encode()).hexdigest()


class Model(BaseModel):
    """Unknown keys are errors. Validators are built on first use, which keeps start-up short."""

    model_config = ConfigDict(extra="forbid", defer_build=True, populate_by_name=True)

    @classmethod
    def __pydantic_init_subclass__(cls, **_: Any) -> None:
        """Make an empty default anew. Pydantic would deep-copy it, which is a tenth of the time to read a record."""
        for field in cls.model_fields.values():
            if field.default in ([], {}):
                field.default, field.default_factory = PydanticUndefined, type(field.default)

    def plain(self) -> dict[str, Any]:
        """The model as it is stored: plain data, without what is at its default."""
        return self.model_dump(by_alias=True, exclude_defaults=True)


class Section(Model):
    """A part of a claim. A key with nothing after it is a key left out."""

    def plain(self) -> dict[str, Any]:
        """What was written, even where it is the default: a profile's `labels: []` overrides."""
        return self.model_dump(by_alias=True, exclude_unset=True)

    @model_validator(mode="before")
    @classmethod
    def _drop_empty(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        known = {field.alias or name for name, field in cls.model_fields.items()}
        return {key: value for key, value in data.items() if value is not None or key not in known}
