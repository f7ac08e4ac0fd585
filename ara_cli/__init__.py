"""A git ledger of research claims."""

__version__ = "0.1.0"
