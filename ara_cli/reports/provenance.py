"""Where trials came from: their command, what they read, and the machine."""

import shlex
from collections.abc import Iterable, Mapping, Sequence

from ara_cli.reports import sections
from ara_cli.schema.reads import shown_name
from ara_cli.schema.record import JudgedRecord, TrialRecord
from ara_cli.schema.trial import Trial, merged_reads
from ara_cli.views import markdown as md
from ara_cli.views import number_format, words


def provenance(
    record: TrialRecord, trials: Sequence[Trial], holders: Iterable[TrialRecord], commits: Mapping[str, str]
) -> str:
    """The facts about a record and some trials, which `holders` launched. `commits` are lines to go first, by name."""
    experiment, reads = record.experiment, merged_reads(trials)
    machines = dict.fromkeys(words.machine(holder.machine) for holder in holders if holder.machine)
    facts = {
        **commits,
        "Not in git then": ", ".join(md.code(shown_name(name)) for name in record.uncommitted[:20]),
        "Command": md.code(words.command_line(experiment), 2000),
        "Arms": ", ".join(f"{md.text(arm)} {sections.params(own)}".strip() for arm, own in experiment.arms.items()),
        "Inputs": "; ".join(
            f"{md.text(name)}: {md.code(given.path)}, SHA-256 {md.code(given.sha256[:12])}"
            for name, given in experiment.inputs.items()
        ),
        "Machine": md.text("; ".join(machines)),
        "Watched by": words.watched_by(trials),
        "Packages": md.text(", ".join(f"{name} {version}" for name, version in sorted(reads.packages.items()))),
        "Private reads": words.count(len(reads.private), "unnamed file") if reads.private else "",
        "Written by": f"ara {md.text(record.ara)}",
    }
    sources = [[md.code(shown_name(name)), md.code(digest[:12])] for name, digest in reads.sources.items()]
    values = [[md.code(name), md.code(number_format.exact(value))] for name, value in experiment.params.items()]
    return md.blocks(
        md.bullets([f"**{name}:** {fact}" for name, fact in facts.items() if fact]),
        md.folded(words.count(len(sources), "source"), md.table(["Source", "Fingerprint"], sources, 500)),
        md.folded(words.count(len(values), "param"), md.table(["Param", "Value"], values)),
    )


def inherited_variables(trials: Iterable[Trial]) -> str:
    """The variables that the trials' sources name and the claim does not set."""
    names = sorted({name for trial in trials for name in trial.reads.variables})
    if not names:
        return ""
    return f"**Inherited variables:** {words.some(list(map(md.code, names)), 50)}. {words.INHERITED_ADVICE}"


def how_to_reproduce(record: JudgedRecord) -> str:
    experiment = record.experiment
    if not (experiment.command or experiment.probe):
        return "The claim has no command, so ara cannot run it again."
    command = ["ara", "reproduce", record.id]
    for name, given in experiment.inputs.items():
        if given.outside:
            command += ["--input", f"{name}=PATH"]
    return md.blocks("To run it again and compare:", md.fence(shlex.join(command), "sh"))
