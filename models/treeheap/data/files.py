"""From a file's bytes to its lines, and the tally of the rows that could not be used."""

import gzip
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ara_cli import probe


def suffix(path: Path) -> str:
    """The file's suffix in lower case, without `.gz`: `.tsv` for `News.TSV.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def lines(path: Path) -> Iterator[str]:
    """The lines of a UTF-8 file, gzipped or not. Only `\\n` ends one: WMT's files hold stray `\\r` and U+2028."""
    number = 0
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            for line in file:
                number += 1
                if b"\0" in line:
                    probe.refuse(
                        f"{path.name}:{number}: a NUL byte, as in UTF-16 or a binary file. Save it as UTF-8 text."
                    )
                if number == 1 and not line.endswith(b"\n") and b"\r" in line.strip():
                    probe.refuse(f"{path.name} ends its lines with CR alone. Save it with LF or CRLF line ends.")
                yield line.decode().removeprefix("\ufeff").rstrip("\r\n")  # utf-8-sig takes three times as long
    except UnicodeError:
        probe.refuse(
            f"{path.name}:{number}: this is not UTF-8 text. Save it as UTF-8, or name it *.gz if it is gzipped."
        )
    except (gzip.BadGzipFile, EOFError, zlib.error):
        probe.refuse(f"{path.name} is not a whole gzip file. Pack it again, or remove .gz from its name.")
    except OSError as error:
        probe.refuse(f"{path.name} cannot be read: {error.strerror}. Give --data a corpus file.")


def note_dropped(dropped: Counter[str], total: int, unit: str) -> None:
    """Publish how many of the `total` rows were left out, and why."""
    if dropped.total():
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in (+dropped).most_common())
        probe.note(f"{dropped.total():,} of {total:,} {unit} were dropped: {reasons}.")
