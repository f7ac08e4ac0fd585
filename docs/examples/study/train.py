"""Fit one model on one seed's training rows, and write what it predicts for the validation and test rows."""

import argparse
import json
from pathlib import Path

import numpy as np


def squared_distances(rows, others):
    return (rows**2).sum(axis=1)[:, None] - 2 * rows @ others.T + (others**2).sum(axis=1)


# A model takes the training rows, their one-hot labels, the rows to predict and its one setting.
# It returns a score for each of those rows and each class.
def kernel(train, targets, rows, width):
    def similarity(some):
        return np.exp(-squared_distances(some, train) / (width * train.shape[1]))

    return similarity(rows) @ np.linalg.solve(similarity(train) + 0.1 * np.eye(len(train)), targets)


def linear(train, targets, rows, penalty):
    weights = np.linalg.solve(train.T @ train + penalty * np.eye(train.shape[1]), train.T @ targets)
    return rows @ weights + targets.mean(axis=0)


def neighbours(train, targets, rows, k):
    nearest = np.argsort(squared_distances(rows, train), axis=1, kind="stable")[:, : int(k)]
    return targets[nearest].sum(axis=1)


def centroid(train, targets, rows, _):
    return -squared_distances(rows, targets.T @ train / targets.sum(axis=0)[:, None])


MODELS = {model.__name__: model for model in (kernel, linear, neighbours, centroid)}

parser = argparse.ArgumentParser()
parser.add_argument("--data", type=Path)
parser.add_argument("--model", choices=MODELS)
parser.add_argument("--knob", type=float)
parser.add_argument("--seed", type=int)
parser.add_argument("--out", type=Path)
args = parser.parse_args()

features, labels, validation = (np.load(args.data / f"{name}.npy") for name in ("features", "labels", "validation"))
others = np.random.default_rng(args.seed).permutation(np.setdiff1d(np.arange(len(labels)), validation))
train, test = np.array_split(others, 2)
spread = features[train].std(axis=0)
features = (features - features[train].mean(axis=0)) / np.where(spread > 0, spread, 1)
targets = np.eye(labels.max() + 1)[labels[train]]

predictions = {}
for name, rows in {"validation": validation, "test": test}.items():
    scores = MODELS[args.model](features[train], targets, features[rows], args.knob)
    predictions[name] = {"true": labels[rows].tolist(), "predicted": scores.argmax(axis=1).tolist()}
(args.out / "predictions.json").write_text(json.dumps(predictions))
