"""Format 2 of the records, which ara writes: its frozen shape, and the way to and from the live models."""
