"""All claims at a glance, as the index and `ara status` arrange them. `ara status` imports it: keep it light."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ara_cli.ledger.status import ClaimRow, SettingRow
from ara_cli.schema.qualifiers import Kind, Qualifier

STATUSES = ("supported", "refuted", "inconclusive", "invalid", "stale", "open")


@dataclass
class Group:
    """The claims whose ids start alike."""

    prefix: str  # empty for the claims that share theirs with no other
    claims: list[ClaimRow]
    settings: list[str]  # the name of each setting that any of them has, the main one first
    labels: list[str]  # those that every verdict in the group has
    labels_by_setting: dict[str, list[str]]  # the further ones that every verdict on a setting has

    def context(self, setting: SettingRow, *, under_heading: bool = True) -> list[Qualifier]:
        """A row's qualifiers that are no warnings, less the labels of the group and of the setting's heading."""
        said = set(self.labels)
        if under_heading:
            said.update(self.labels_by_setting[setting.name])
        return [
            qualifier
            for qualifier in setting.typed_qualifiers
            if not qualifier.is_warning and not (qualifier.kind == Kind.LABEL and qualifier.subject in said)
        ]


def groups(claims: Sequence[ClaimRow]) -> list[Group]:
    """The claims by the start of their ids, up to the first dash, dot or underscore. Loners come last, together."""
    prefixes = [re.split(r"[-._]", claim.id)[0] for claim in claims]
    sizes = Counter(prefixes)
    members: dict[str, list[ClaimRow]] = {}
    for prefix, claim in zip(prefixes, claims, strict=True):
        members.setdefault(prefix if sizes[prefix] > 1 else "", []).append(claim)
    return [_group(prefix, members[prefix]) for prefix in sorted(members, key=lambda prefix: not prefix)]


def tally(claims: Sequence[ClaimRow]) -> str:
    """Such as `3 claims: 2 supported, 1 open`."""
    counts = Counter(claim.status for claim in claims)
    noun = "claim" if len(claims) == 1 else "claims"
    listed = ", ".join(f"{counts[status]:,} {status}" for status in STATUSES if counts[status])
    return f"{len(claims):,} {noun}: {listed}"


def gates_passed(setting: SettingRow) -> str:
    """Such as `3 of 4 gates`; nothing where none was judged."""
    if not setting.gates_judged or "invalid" in (setting.status, setting.was):
        return ""
    return f"{setting.gates_passed} of {setting.gates_judged} {'gate' if setting.gates_judged == 1 else 'gates'}"


def _group(prefix: str, claims: list[ClaimRow]) -> Group:
    names = list(dict.fromkeys(setting.name for claim in claims for setting in claim.settings))
    judged = [setting for claim in claims for setting in claim.settings if setting.record]
    labels = _shared_labels(judged) if len(claims) > 1 else []
    by_setting = {}
    for name in names:
        shared = _shared_labels(setting for setting in judged if setting.name == name)
        by_setting[name] = [label for label in shared if label not in labels]
    return Group(prefix, claims, names, labels, by_setting)


def _shared_labels(settings: Iterable[SettingRow]) -> list[str]:
    """The labels that all of these rows have, if there are several rows."""
    labels = [
        [qualifier.subject for qualifier in setting.typed_qualifiers if qualifier.kind == Kind.LABEL]
        for setting in settings
    ]
    if len(labels) < 2:
        return []
    return [label for label in labels[0] if all(label in others for others in labels)]
