"""Which corpus a trial means: the user's file, a download, or the grammar's."""

import fcntl
import hashlib
import shutil
import tarfile
import urllib.request
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ara_cli import probe

GENERATED = "The generated corpus"  # its name in messages


class Download(NamedTuple):
    """A published file, and the members to take from it if it is an archive."""

    url: str
    size: int
    sha256: str
    members: tuple[str, ...] = ()


NEWS_COMMENTARY = Download(
    "http://data.statmt.org/wmt17/translation-task/training-parallel-nc-v12.tgz",
    168_591_139,
    "2b45f30ef1d550d302fd17dd3a5cbe19134ccc4c2cf50c2dae534aee600101a2",
    ("training/news-commentary-v12.zh-en.en", "training/news-commentary-v12.zh-en.zh"),
)
ENGLISH_EWT = Download(
    "https://raw.githubusercontent.com/UniversalDependencies/UD_English-EWT/r2.16/en_ewt-ud-dev.conllu",
    1_805_545,
    "531a54ff90d6ab12201c5a50c3e78e6ddac4de69abc4bce5d275d3cd29efe2b6",
)


def locate(trial: probe.Trial, wmt: Download) -> Path | None:
    """The file to read, fetching `wmt` if the trial asks for it; None, and a label, for the generated corpus."""
    corpus = trial.params.get("corpus", "generated")
    if corpus not in ("generated", "wmt"):
        probe.refuse(f"The param corpus is {corpus!r}. Set it to generated or wmt, or give a file with --data.")
    if trial.params.get("data"):
        return Path(trial.params["data"])
    if corpus == "wmt":
        return fetch(wmt, trial.cache)
    probe.label("synthetic data")
    return None


def fetch(download: Download, cache: Path) -> Path:
    """The file, or the archive's first member with the others beside it. Trials that start together download once."""
    folder = cache / "downloads" / download.sha256
    name = download.url.rpartition("/")[2]
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_suffix(".lock").open("w") as lock, TemporaryDirectory(dir=folder.parent) as scratch:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            staged = Path(scratch, "checked")
            staged.mkdir()
            _save(download, staged / name)
            if download.members:
                _unpack(staged / name, download.members)
            staged.rename(folder)  # so the folder exists only when it is whole and checked
    return folder / Path(download.members[0] if download.members else name).name


def _save(download: Download, path: Path) -> None:
    digest = hashlib.sha256()
    done = 0
    fix = "Try again, or fetch the corpus yourself and give it with --data."
    try:
        with urllib.request.urlopen(download.url, timeout=60) as response, path.open("wb") as file:
            while done <= download.size:  # a longer file is the wrong one anyway
                chunk = response.read(download.size // 50 + 1)
                if not chunk:
                    break
                file.write(chunk)
                digest.update(chunk)
                done += len(chunk)
                probe.progress("download", min(done, download.size), download.size)
    except (OSError, HTTPException) as error:
        probe.refuse(f"Could not download {download.url}: {error}. {fix}")
    if digest.hexdigest() != download.sha256:
        probe.refuse(
            f"{path.name} arrived as {done:,} bytes with SHA-256 {digest.hexdigest()}; "
            f"it should be {download.size:,} bytes with {download.sha256}. {fix}"
        )


def _unpack(archive: Path, members: tuple[str, ...]) -> None:
    with tarfile.open(archive) as tar:
        for member in tar:
            content = tar.extractfile(member) if member.name in members else None
            if content:
                with archive.with_name(Path(member.name).name).open("wb") as file:
                    shutil.copyfileobj(content, file)
    archive.unlink()
