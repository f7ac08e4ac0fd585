"""One runnable module for each experiment: `python -m treeheap.probes.NAME` under `ara`."""
