"""Files, hashes, source discovery, caches and git."""
