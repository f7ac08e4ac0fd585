"""Keeping what was worked out about each claim until something that it rests on changes. It imports nothing heavy."""

import time
from functools import cache
from pathlib import Path
from typing import Any

from ara_cli.filesystem import disk
from ara_cli.filesystem.files import Files, load_cache, look, save_cache, settled
from ara_cli.ledger.folders import RecordFolders
from ara_cli.ledger.trial_index import TrialIndex

# Plain data about one claim file: what `status_rows.row_of` gives, and whatever the cache's user adds to that.
Answer = dict[str, Any]


class ClaimCache:
    """One cache file, with an answer for each claim file, by its name."""

    def __init__(self, folders: RecordFolders, index: TrialIndex, file_name: str) -> None:
        workspace = folders.workspace
        self._folders, self._index = folders, index
        self._file = workspace.cache / file_name if workspace.cache else None
        self._version = [str(workspace.root), disk.tree_signature(str(Path(__file__).parents[1]))]
        stored = load_cache(self._file) if self._file else {}
        self._stored: dict[str, Answer] = stored.get("answers", {}) if stored.get("version") == self._version else {}
        self._look, self._began = cache(look), time.time_ns()

    def still_true(self, paths: list[Path]) -> dict[str, Answer]:
        """The stored answers for these claim files that nothing has outdated."""
        # The index is loaded before any claim is read, so that a record which arrives meanwhile is news next time.
        self._index.load()
        stored = {path.name: self._stored[path.name] for path in paths if path.name in self._stored}
        return {name: answer for name, answer in stored.items() if self._holds(answer)}

    def save(self, answers: dict[str, Answer]) -> None:
        """Keep those of these answers whose every change would show in a file."""
        lasting = {}
        for name, answer in answers.items():
            if answer is self._stored.get(name):
                lasting[name] = answer
            elif answer.get("seen"):
                records = self._records_of(answer)
                if records is not None:
                    lasting[name] = answer | {"records": records}
        if self._file and lasting != self._stored:
            save_cache(self._file, {"version": self._version, "answers": lasting})

    def _holds(self, answer: Answer) -> bool:
        changed = {key for key, seen in answer["seen"].items() if self._look(key) != seen}
        if changed or not answer["ids"]:
            # Writing a page changes its folder's signature, which matters only if the records in it are others.
            own = self._folders.of([answer["row"]["id"], *answer["row"]["aliases"]])
            if not changed <= {f"s{self._folders.path(folder)}" for folder in own}:
                return False
            ids = {record_id for folder in own for record_id in self._folders.ids(Files(), folder)}
            if sorted(ids) != answer["ids"]:
                return False
            # Noted, so that the folders are not listed again on every call from now on.
            now = {key: self._look(key) for key in changed}
            answer["seen"] |= {key: seen for key, seen in now.items() if settled(disk.changed_at(seen), self._began)}
        return bool(answer["records"] == self._records_of(answer))

    def _records_of(self, answer: Answer) -> list[Any] | None:
        """Which folders and borrowed records an answer would read. None if any can change with no file changing."""
        own = self._folders.of([answer["row"]["id"], *answer["row"]["aliases"]])
        borrowed = self._index.records_with(answer["givens"], own)
        if any(folder.pending for folder in own) or any(folder.pending for folder, _ in borrowed):
            return None
        # A claim's first page makes its folder, which is no news while that holds no record.
        own_places = [[folder.name, *self._folders.hidden_ids(folder)] for folder in own] if answer["ids"] else []
        return [own_places, [record_id for _, record_id in borrowed]]
