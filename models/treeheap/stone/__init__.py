"""What the STONE-1 probes share. `experiment` is the way in."""
