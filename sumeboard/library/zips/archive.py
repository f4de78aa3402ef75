import hashlib
import io
import pickle
import stat
import tempfile
import weakref
import zipfile
from collections.abc import Generator, Iterable
from datetime import datetime
from typing import IO, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.timezone import localtime
from starlette.background import BackgroundTask
from starlette.responses import StreamingResponse

from sumeboard.library.zips.entries import Entry
from sumeboard.library.zips.names import Paths, safe_name
from sumeboard.web.handoff import HandOff
from sumeboard.web.problems import Problem
from sumeboard.web.spreadsheets import BYTE_ORDER_MARK, csv_line

# A ZIP ends with a directory of its files, which is the one thing that must be kept in memory.
MAX_FILES = 10_000
CHUNK_BYTES = 512 * 1024
MANIFEST = "manifest.csv"
PROBLEMS = "PROBLEMS.txt"


class Outcome(NamedTuple):
    """The manifest's columns about what was really written."""

    status: str
    problem: str = ""
    bytes: int | None = None
    sha256: str = ""


def check_count(files: int) -> None:
    if files > MAX_FILES:
        raise Problem(f"A ZIP holds at most {MAX_FILES:,} files. Choose fewer.", code="too_many")


class Archive:
    """Takes in all of `entries` at once, onto disk. Writing the ZIP then runs no query."""

    def __init__(self, name: str, entries: Iterable[Entry]) -> None:
        self.name = f"{safe_name(name)}.zip"
        self._count = 0
        self._columns: dict[str, None] = {}
        self._paths = Paths(MANIFEST, PROBLEMS)
        self._entries = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._entries.close)
        for entry in entries:
            self._count += 1
            check_count(self._count)
            self._columns |= dict.fromkeys(entry.details)
            self._paths.reserve(entry.folder)
            pickle.dump(entry, self._entries)
        self._entries.seek(0)

    def response(self, request: HttpRequest) -> HttpResponse:
        """A thread is used only while a chunk is being made, so a stalled download holds none."""
        headers = {"Content-Disposition": str(content_disposition_header(True, self.name)), "Cache-Control": "no-store"}
        chunks = self.chunks()
        # Lets go of the open files as soon as a download is abandoned.
        closing = BackgroundTask(chunks.close)
        stream = StreamingResponse(chunks, headers=headers, media_type="application/zip", background=closing)
        return HandOff(request, stream)

    def chunks(self) -> Generator[bytes, None, None]:
        """The ZIP's bytes, which can be read once."""
        writer, problems = _Writer(), []
        with self._entries, tempfile.TemporaryFile() as manifest:
            manifest.write((BYTE_ORDER_MARK + csv_line(["file", *Outcome._fields, *self._columns])).encode())
            for _ in range(self._count):
                entry: Entry = pickle.load(self._entries)
                path = self._paths.claim(f"{entry.folder}/{entry.stem}".lstrip("/"), entry.extension)
                outcome = yield from _write(writer, path, entry)
                manifest.write(csv_line([path, *outcome, *map(entry.details.get, self._columns)]).encode())
                if outcome.problem:
                    problems.append(f"{path} is {outcome.status}. {outcome.problem}\r\n")
            yield from writer.add(MANIFEST, manifest, localtime())
        if problems:
            yield from writer.add(PROBLEMS, io.BytesIO("".join(problems).encode()), localtime())
        yield writer.finish()


class _Writer:
    """The file that `zipfile` writes to, which passes on what it gets. Nothing is compressed: media already is."""

    def __init__(self) -> None:
        self._written: list[bytes] = []
        self._zip = zipfile.ZipFile(self, "w")

    def write(self, data: bytes, /) -> int:
        self._written.append(data)
        return len(data)

    def flush(self) -> None:
        pass

    def close(self) -> None:
        pass

    def add(self, path: str, file: IO[bytes], moment: datetime) -> Generator[bytes, None, Outcome]:
        info = zipfile.ZipInfo(path, moment.timetuple()[:6])
        info.external_attr = (stat.S_IFREG | 0o644) << 16
        info.file_size = file.seek(0, io.SEEK_END)  # Tells `zipfile` whether it needs ZIP64.
        file.seek(0)
        digest = hashlib.sha256()
        with self._zip.open(info, "w") as member:
            while chunk := file.read(CHUNK_BYTES):
                digest.update(chunk)
                member.write(chunk)
                yield self._take()
        return Outcome("included", bytes=info.file_size, sha256=digest.hexdigest())

    def finish(self) -> bytes:
        self._zip.close()
        return self._take()

    def _take(self) -> bytes:
        written, self._written = self._written, []
        return b"".join(written)


def _write(writer: _Writer, path: str, entry: Entry) -> Generator[bytes, None, Outcome]:
    """One bad file does not cost the rest."""
    try:
        with entry.open() as file:
            outcome = yield from writer.add(path, file, entry.created_at)
    except Problem as problem:
        return Outcome("missing", problem.message)
    except OSError:
        return Outcome("damaged", "Storage failed while this file was being read.")
    if entry.sha256 not in ("", outcome.sha256):
        return outcome._replace(status="damaged", problem="This file has changed since it was stored.")
    return outcome
