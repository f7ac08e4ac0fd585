"""Which commits a page must not cite, because a squash merge or a rebase has taken them away."""

from collections.abc import Mapping, Sequence

from ara_cli.filesystem.files import digest_bytes
from ara_cli.git import branches
from ara_cli.reports import shared_files
from ara_cli.store.workspace import Workspace


def gone_commits(workspace: Workspace, cited: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """By claim, those of its cited commits that HEAD does not descend from.

    A shallow clone cannot tell, and nor can a merge that is under way. They go by what the claim's page says, so that
    it keeps the bytes that a whole clone gave it.
    """
    commits = {commit for own in cited.values() for commit in own}
    reached = branches.reachable(workspace, commits) if workspace.in_git else set()
    can_tell = workspace.in_git and not branches.is_shallow(workspace) and not branches.under_way(workspace)
    gone = {}
    for claim_id, own in cited.items():
        gone[claim_id] = [commit for commit in own if commit not in reached]
        if gone[claim_id] and not can_tell:
            facts = shared_files.facts_of(shared_files.read(workspace.evidence / claim_id / shared_files.PAGE) or b"")
            known = facts.gone_commits if facts else []
            gone[claim_id] = [commit for commit in gone[claim_id] if disguised(commit) in known]
    return gone


def disguised(commit: str) -> str:
    """What stands for a commit in a page's facts."""
    return digest_bytes(commit.encode())[:12]
