"""What claims, gates and records are. No I/O."""
