"""Remembering which claims' pages are written and committed as they should be, so that a report can pass them by."""

import os
import time

from ara_cli.filesystem import disk
from ara_cli.filesystem.files import settled
from ara_cli.git.objects import find_commit
from ara_cli.git.process import git, literal
from ara_cli.ledger.claim_cache import Answer, ClaimCache
from ara_cli.ledger.ledger import Ledger
from ara_cli.reports import shared_files
from ara_cli.reports.render import Rendered


class PageCache:
    """A drawing is kept while its claim, the files in its folder, and what HEAD holds of both are unchanged."""

    def __init__(self, ledger: Ledger) -> None:
        self._workspace, self._paths = ledger.workspace, ledger.claims.paths
        self._cache = ClaimCache(ledger.folders, ledger.index, "pages.json")

    def still_true(self) -> dict[str, Answer]:
        """By the name of its file, each claim's last drawing, where nothing has touched it."""
        objects = self._objects_at_head()
        return {
            name: answer
            for name, answer in self._cache.still_true(self._paths).items()
            if answer["at_head"] == self._at_head(name, answer, objects)
            and answer["on_disk"] == self._on_disk(answer, answer["file_names"])
        }

    def save(self, rendered: Rendered, committed: set[str]) -> None:
        """Keep the drawings of the `committed` claim files: those that HEAD holds as they are, with their pages."""
        objects = self._objects_at_head()
        answers = dict(rendered.kept)
        for name in committed:
            answer = dict(rendered.drawn[name])
            files = answer.pop("files")
            now, signatures = time.time_ns(), self._on_disk(answer, list(files))
            folder = self._workspace.evidence / answer["row"]["id"]
            # Read after the signatures were taken, so that no edit can fall between the two.
            is_as_written = all(shared_files.read(folder / file_name) == data for file_name, data in files.items())
            if is_as_written and all(settled(disk.changed_at(signature), now) for signature in signatures):
                at_head = self._at_head(name, answer, objects)
                answers[name] = answer | {"file_names": list(files), "on_disk": signatures, "at_head": at_head}
        self._cache.save(answers)

    def _on_disk(self, answer: Answer, file_names: list[str]) -> list[str]:
        folder = f"{self._workspace.evidence}/{answer['row']['id']}"
        return [disk.signature(folder), *(disk.signature(f"{folder}/{name}") for name in file_names)]

    @staticmethod
    def _at_head(file_name: str, answer: Answer, objects: dict[str, str]) -> list[str | None]:
        return [objects.get(f"claims/{file_name}"), objects.get(f"evidence/{answer['row']['id']}")]

    def _objects_at_head(self) -> dict[str, str]:
        """The id of each file and folder directly in `claims/` and `evidence/`, by its name in the project."""
        top = self._workspace.top
        head = find_commit(top)
        if not head:
            return {}
        folders = [f"{name}/" for name in literal(top, [self._workspace.claims, self._workspace.evidence])]
        project = os.path.relpath(self._workspace.root, top)
        objects = {}
        for line in filter(None, git(top, "ls-tree", "-z", head, "--", *folders).split("\0")):
            about, _, name = line.partition("\t")
            objects[name if project == "." else name.removeprefix(f"{project}/")] = about.rpartition(" ")[2]
        return objects
