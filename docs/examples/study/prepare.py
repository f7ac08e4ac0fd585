"""Load one of scikit-learn's bundled data sets, and set a fifth of its rows aside for validation."""

import argparse
from pathlib import Path

import numpy as np
from sklearn import datasets

parser = argparse.ArgumentParser()
parser.add_argument("--dataset", choices=["digits", "wine", "breast_cancer"])
parser.add_argument("--out", type=Path)
args = parser.parse_args()

features, labels = getattr(datasets, f"load_{args.dataset}")(return_X_y=True)
# The validation rows are the same on every seed, so no row that chose a winner is ever a test row.
order = np.random.default_rng(0).permutation(len(labels))
np.save(args.out / "features.npy", features)
np.save(args.out / "labels.npy", labels)
np.save(args.out / "validation.npy", order[: len(order) // 5])
