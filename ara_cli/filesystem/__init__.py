"""Writing files whole, locking, hashing, and noticing changes. Standard library only."""
