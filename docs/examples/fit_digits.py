"""Fit two classifiers to half of scikit-learn's handwritten digits, and save the other half as a test set."""

import pickle
from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits
from sklearn.linear_model import RidgeClassifier
from sklearn.svm import SVC

images, labels = load_digits(return_X_y=True)
Path("data").mkdir(exist_ok=True)
np.savez("data/test.npz", images=images[1::2], labels=labels[1::2])

Path("models").mkdir(exist_ok=True)
for name, model in {"svm": SVC(), "ridge": RidgeClassifier()}.items():
    model.fit(images[::2], labels[::2])
    Path(f"models/{name}.pkl").write_bytes(pickle.dumps(model))
