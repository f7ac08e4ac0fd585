"""The error that a user of a trained model can mend."""


class TreeHeapError(Exception):
    """A model cannot be found, read or given this text. The message says what to do."""
