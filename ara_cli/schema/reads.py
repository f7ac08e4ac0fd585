"""What a trial read."""

from functools import cached_property
from typing import Literal, NamedTuple

from pydantic import Field

from ara_cli.schema.base import Model
from ara_cli.schema.suffixes import DATA

Watcher = Literal["kernel", "python", "none"]
ReadKind = Literal["source", "package", "private", "format 1"]


def shown_name(source: str) -> str:
    """A source's name without the `@` that marks a probe's own package."""
    return source.removeprefix("@")


class ReadName(NamedTuple):
    """One thing that a trial read."""

    kind: ReadKind
    name: str

    @property
    def may_be_data(self) -> bool:
        """Whether its place or its name suggests data. That is only ever a reason for more caution."""
        return self.kind == "private" or (self.kind == "source" and self.name.lower().endswith(DATA))


class Change(NamedTuple):
    """Something that a trial read, and that is known to differ now."""

    read: ReadName
    sentence: str  # such as "train.py changed" or "numpy went from 1.26 to 2.0"
    local: bool = False  # the sentence names a private file, so it is for this machine's terminal only


class Reads(Model):
    """The files and packages that a trial read, each with a fingerprint. Trials that read alike share one."""

    watcher: Watcher = "none"
    unwatched: bool = Field(default=False, description="Some or all of the work was done where no watcher saw it.")
    sources: dict[str, str] = Field(default={}, description="Path to fingerprint; `@` marks a probe's own package.")
    packages: dict[str, str] = Field(default={}, description="Name to version.")
    private: dict[str, str] = Field(default={}, description="An opaque name to an opaque digest.")
    variables: list[str] = Field(default=[], description="The inherited variables that its sources name.")
    package_root: str | None = Field(default=None, description="Where the `@` sources lie, if in the repository.")
    roots: list[str] = Field(default=[], description="Folders of the repository that the environment put on the path.")
    data: list[str] = Field(default=[], description="Sources that were data outside git, which a clone may lack.")
    skipped: list[str] = Field(
        default=[],
        description="The globs of `run.outputs` and `run.ignore`, if they may have hidden something from it.",
    )
    locks: dict[str, dict[str, str]] = Field(
        default={}, description="By lock file, the versions that it gave for these packages when the trial ran."
    )
    local: list[str] = Field(
        default=[], description="Opaque ids of the notes in which the clone that ran it keeps the private paths."
    )
    format1: str = Field(
        default="",
        description="The experiment hash, if this is from a format 1 record. Its fingerprints are of the raw text.",
    )
    format1_data: list[str] = Field(
        default=[], description="Those sources of a format 1 record that a clone may lack, if git never held them."
    )

    @cached_property
    def facts(self) -> dict[ReadName, str]:
        """Each thing read with its fingerprint. Two trials disagree where they have one name with two values."""
        facts = {ReadName("source", name): value for name, value in self.sources.items()}
        facts |= {ReadName("package", name): value for name, value in self.packages.items()}
        facts |= {ReadName("private", name): value for name, value in self.private.items()}
        if self.format1:
            facts[ReadName("format 1", "")] = self.format1
        return facts

    def merged(self, newer: "Reads") -> "Reads":
        """What both read, with the newer one's fingerprints."""
        fields = {name: getattr(self, name) for name in Reads.model_fields}
        for name in ("sources", "packages", "private"):
            fields[name] = fields[name] | getattr(newer, name)
        fields["locks"] = self.locks | {file: self.locks.get(file, {}) | pins for file, pins in newer.locks.items()}
        for name in ("variables", "data", "local"):
            fields[name] = sorted({*fields[name], *getattr(newer, name)})
        for name in ("unwatched", "package_root", "roots", "skipped"):
            fields[name] = getattr(newer, name) or fields[name]
        if self.watcher == "none":
            fields["watcher"] = newer.watcher
        return Reads(**fields)
