"""Write a saved classifier's answer to each test image as a line of JSON."""

import argparse
import json
import pickle
from pathlib import Path

import numpy as np

parser = argparse.ArgumentParser()
parser.add_argument("--model", type=Path, required=True)
parser.add_argument("--data", type=Path, default="data/test.npz")
parser.add_argument("--output", type=Path, default="answers.jsonl")
args = parser.parse_args()

test = np.load(args.data)
answers = pickle.loads(args.model.read_bytes()).predict(test["images"])
with args.output.open("w") as file:
    for number, (answer, label) in enumerate(zip(answers.tolist(), test["labels"].tolist(), strict=True)):
        row = {"image": f"test-{number}", "label": label, "answer": answer, "correct": answer == label}
        print(json.dumps(row), file=file)
