"""The project's own introduction, `claims/README.md`, made fit to open the index."""

import re

from ara_cli.reports import shared_files
from ara_cli.store.workspace import Workspace
from ara_cli.text import harmless

_FENCE = r"^ {0,3}(?P<fence>`{3,}|~{3,})[^`\n]*\n.*?(?:(?P<closed>^ {0,3}(?P=fence)[`~]* *$)|\Z)"
_CODE_SPAN = r"(?P<ticks>`+)(?:[^`\n]|\n(?!\n))+?(?P=ticks)"
_COMMENT = r"(?P<comment><!--.*?-->)"
_TAG = r"(?P<tag><(?=[a-zA-Z/!?])(?![a-zA-Z][\w+.-]*[:@][^\s<>]+>))"  # an address in angle brackets is no tag
_RELATIVE_LINK = r"(?P<link>(?:\]\(|^ {0,3}\[[^\]^\n]+\]: *)(?![a-zA-Z][\w+.-]*:|[/#)<\s]|\.\./))"
_PARTS = re.compile("|".join([_FENCE, _CODE_SPAN, _COMMENT, _TAG, _RELATIVE_LINK]), re.M | re.S)


def introduction(workspace: Workspace) -> str:
    """It stays Markdown. Its links lead where they did, and no HTML or open fence in it can hide the verdicts."""
    path = workspace.claims / "README.md"
    if not path.resolve().is_relative_to(workspace.top.resolve()):  # a link to something that is not for publishing
        return ""
    text = harmless((shared_files.read(path) or b"").decode("utf-8-sig", errors="replace"))
    text = _PARTS.sub(_made_fit, text.strip("\n") + "\n")
    return re.sub(r"(?m)^(?=<{7}|>{7})", " ", text).strip("\n")  # or the index would seem to hold a merge conflict


def _made_fit(found: re.Match[str]) -> str:
    if found["fence"] and not found["closed"]:
        return found[0] + found["fence"]
    if found["comment"]:
        return ""
    if found["tag"]:
        return "&lt;"
    if found["link"]:
        return f"{found[0]}../claims/"
    return found[0]
