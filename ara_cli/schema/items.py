"""What a record keeps of a trial's table of test items.

A column is packed as `<form>:<base64>`. The form is `f4` or `f8` for little-endian floats. For a column of few
different numbers it is those numbers, with commas between them, and each item is then an index into them: one bit
for up to two numbers, and one byte for up to 256. Nothing is compressed, so equal columns are equal text anywhere.
"""

import base64
import math
import struct
from array import array
from collections.abc import Sequence

from pydantic import Field

from ara_cli.schema.base import Model

MOST_ITEMS = 1_000_000

_LARGEST_FLOAT32 = 3e38


class Items(Model):
    """The columns that gates read, in the order of the items' keys. It holds no key and no text."""

    count: int
    keys: str = Field(description="One hash of all the keys, which tells whether two trials had the same items.")
    columns: dict[str, str] = Field(default={}, description="Each column's numbers, packed.")

    def numbers(self, column: str) -> Sequence[float]:
        """One column's number for each item. A `ValueError` says that the packed text is damaged."""
        form, _, text = self.columns[column].partition(":")
        data = base64.b64decode(text, validate=True)
        try:
            if form in ("f4", "f8"):
                return array("d", struct.unpack(f"<{self.count}{'f' if form == 'f4' else 'd'}", data))
            palette = [float(number) for number in form.split(",")]
            indexes = _unpack_bits(data, self.count) if len(palette) <= 2 else data
            numbers = array("d", map(palette.__getitem__, indexes))
        except (struct.error, IndexError) as error:
            raise ValueError(f"{column} is not a packed column") from error
        if len(numbers) != self.count:
            raise ValueError(f"{column} does not hold {self.count} numbers")
        return numbers


def pack(numbers: Sequence[float]) -> str:
    """A column as `Items.columns` holds it, with every digit kept."""
    finite = all(map(math.isfinite, numbers))
    palette = _palette(numbers) if finite else None
    if palette:
        index_of = {number: index for index, number in enumerate(palette)}
        indexes = bytes(map(index_of.__getitem__, numbers))
        form = ",".join(repr(number + 0.0).removesuffix(".0") for number in palette)
        data = _pack_bits(indexes) if len(palette) <= 2 else indexes
    elif finite and max(map(abs, numbers)) < _LARGEST_FLOAT32 and array("f", numbers) == array("d", numbers):
        form, data = "f4", struct.pack(f"<{len(numbers)}f", *numbers)
    else:
        form, data = "f8", struct.pack(f"<{len(numbers)}d", *numbers)
    return f"{form}:{base64.b64encode(data).decode()}"


def _palette(numbers: Sequence[float]) -> list[float] | None:
    """The different numbers in order, if they are few enough to be worth listing."""
    different = set(numbers)
    if len(different) <= max(2, min(256, len(numbers) // 4)):
        return sorted(different)
    return None


def _pack_bits(indexes: bytes) -> bytes:
    digits = indexes.translate(bytes.maketrans(b"\0\1", b"01"))
    return int(digits, 2).to_bytes((len(indexes) + 7) // 8)


def _unpack_bits(data: bytes, count: int) -> bytes:
    if len(data) != (count + 7) // 8:
        raise IndexError(count)
    digits = f"{int.from_bytes(data):0{count}b}".encode()
    return digits.translate(bytes.maketrans(b"01", b"\0\1"))
