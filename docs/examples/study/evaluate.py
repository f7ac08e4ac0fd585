"""Score a model's predictions, and print the metrics as JSON."""

import json
import sys
from pathlib import Path


def accuracy(part, only_class=None):
    pairs = zip(part["true"], part["predicted"], strict=True)
    right = [true == predicted for true, predicted in pairs if only_class in (None, true)]
    return sum(right) / len(right)


predictions = json.loads(Path(sys.argv[1], "predictions.json").read_text())
test = predictions["test"]
metrics = {
    "val_accuracy": accuracy(predictions["validation"]),
    "accuracy": accuracy(test),
    "worst_recall": min(accuracy(test, label) for label in set(test["true"])),
}
print(json.dumps(metrics))
