"""What a record keeps of a trial's table of test items."""

from pydantic import Field

from ara_cli.schema.base import Model


class Items(Model):
    """The columns that gates read, in the order of the items' keys. It holds no key and no text."""

    count: int
    keys: str = Field(description="One hash of all the keys, which tells whether two trials had the same items.")
    columns: dict[str, str] = Field(default={}, description="Each column's numbers, packed.")
