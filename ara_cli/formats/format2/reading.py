"""From format 2 to the live models."""

from typing import Any

from ara_cli.formats.shared_parts import shared
from ara_cli.schema.claim import Claim
from ara_cli.schema.experiment import Experiment
from ara_cli.schema.reads import Reads
from ara_cli.schema.record import KINDS, Record

Content = dict[str, Any]


def from_format2(content: Content) -> Record:
    """The record of a file that has format 2's shape."""
    fields: Content = content | {"claim": shared(Claim, content["claim"])}
    if "experiment" in content:
        fields["experiment"] = shared(Experiment, content["experiment"])
    reads = [shared(Reads, entry) for entry in fields.pop("reads", ())]
    if "trials" in content:
        fields["trials"] = [
            trial | {"record": content["id"], "number": number, "reads": reads[trial["reads"]]}
            for number, trial in enumerate(content["trials"])
        ]
    return KINDS[content["kind"]].model_validate(fields)
