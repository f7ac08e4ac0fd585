"""What `--json` prints of a result."""

import dataclasses
import json
import math
from typing import Any


def to_json(value: Any) -> Any:
    """A result as plain data that strict JSON can hold, with NaN and the infinities as text."""
    if dataclasses.is_dataclass(value):
        fields = [field.name for field in dataclasses.fields(value) if field.metadata.get("json", True)]
        return {name: to_json(getattr(value, name)) for name in fields}
    if hasattr(value, "model_dump"):
        return to_json(value.model_dump())
    if isinstance(value, dict):
        return {key: to_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_json(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return json.dumps(value)
    return value
