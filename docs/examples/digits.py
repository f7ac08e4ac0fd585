"""Cross-validate a classifier on scikit-learn's handwritten digits."""

import argparse
import json

from sklearn.datasets import load_digits
from sklearn.model_selection import KFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC

parser = argparse.ArgumentParser()
parser.add_argument("--model", choices=["svm", "bayes"], default="svm")
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--pixels", type=int, default=64, help="use only the first so many")
args = parser.parse_args()

images, labels = load_digits(return_X_y=True)
model = SVC() if args.model == "svm" else GaussianNB()
folds = KFold(3, shuffle=True, random_state=args.seed)
scores = cross_val_score(model, images[:, : args.pixels], labels, cv=folds)
print(json.dumps({"accuracy": scores.mean()}))
