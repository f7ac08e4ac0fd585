"""Reading files as a trial's would be read."""

from ara_cli.metrics.capture import MetricsFile
from ara_cli.metrics.files import read_all, trial_fields
from ara_cli.schema.claim import Claim


def claim_with(*gates):
    return Claim(id="C1", statement="It learns.", gates={f"g{number}": gate for number, gate in enumerate(gates)})


def fields(files, *gates, arm=None, size=40_000):
    """What a record keeps of files, given as a map from name to content or as a list of `MetricsFile`."""
    if isinstance(files, dict):
        files = [MetricsFile(name, data if isinstance(data, bytes) else data.encode()) for name, data in files.items()]
    claim = claim_with(*gates)
    return trial_fields(read_all(files, "m", claim, arm), claim, arm, size)


def metrics(name, text):
    return fields({name: text})["metrics"]
