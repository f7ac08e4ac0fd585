"""What several trials read, taken together."""

from collections.abc import Iterable
from functools import reduce

from ara_cli.schema.reads import Reads
from ara_cli.schema.trial import Trial


def merged_reads(trials: Iterable[Trial]) -> Reads:
    """All that these trials read. Where two disagree, the later one's fingerprint stands."""
    distinct = {id(trial.reads): trial.reads for trial in trials}
    return reduce(Reads.merged, distinct.values()) if distinct else Reads()
