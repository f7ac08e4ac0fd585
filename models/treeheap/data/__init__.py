"""The corpora of the probes: generated, the user's own, or downloaded.

Import from the module that you need, so that a probe's evidence depends on no more code than it runs:

    from treeheap.data.pairs import load_pairs  # tokenised English–Chinese pairs
    from treeheap.data.text import load_text  # tokenised English sentences
    from treeheap.data.trees import load_trees  # dependency trees

Each takes the trial and reads these params: `data` (a path, or null), `corpus` (`generated` or `wmt`; used when
`data` is null), and `train_size`, `valid_size` and `test_size`. Each module's `DEFAULTS` serve where a claim
leaves one out. The trial's seed decides the split.
"""
