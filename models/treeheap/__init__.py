"""TreeHeap: a neural memory shaped as a binary heap, and the probes that test it."""
