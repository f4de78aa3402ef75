"""A tar file whose last member lists the checksums of the others. Memory does not grow with their size or number."""

import hashlib
import io
import os
import tarfile
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path
from typing import IO

from sumeboard.web.problems import Conflict, Problem

CHECKSUMS = "SHA256SUMS"
CHUNK_BYTES = 1024**2


class Foreign(Problem):
    def __init__(self) -> None:
        super().__init__("This is not a backup made by `sumeboard backup`. If it was compressed, expand it first.")


class Damaged(Problem):
    def __init__(self, how: str) -> None:
        super().__init__(f"This backup is damaged: {how}.")


class Writer:
    def __init__(self, tar: tarfile.TarFile, checksums: IO[bytes]) -> None:
        self._tar = tar
        self._checksums = checksums

    def add(self, name: str, file: IO[bytes]) -> None:
        if not is_safe(name):
            raise Problem(f"A file called {name!r} could not be restored, so no backup was made.")
        digest = hashlib.sha256()
        member = tarfile.TarInfo(name)
        member.size, member.mode, member.mtime = file.seek(0, io.SEEK_END), 0o600, int(time.time())
        file.seek(0)
        self._tar.addfile(member, _Digesting(file, digest))
        _forget_members(self._tar)
        if name != CHECKSUMS:
            self._checksums.write(_line(name, digest.hexdigest()))


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    """The archive appears whole or not at all, and only its owner may read it."""
    if path.exists():
        raise Conflict(f"{path} already exists. Choose another name, or give a folder.")
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".partial")
    try:
        with open(handle, "wb") as file, tempfile.TemporaryFile(dir=path.parent) as checksums:  # noqa: PTH123
            with tarfile.TarFile(fileobj=file, mode="w", copybufsize=CHUNK_BYTES) as tar:
                writer = Writer(tar, checksums)
                yield writer
                writer.add(CHECKSUMS, checksums)
            file.flush()
            os.fsync(handle)
        Path(draft).rename(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def members(archive: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    """Each name and content in order, unverified."""
    archive.seek(0)
    try:
        tar = tarfile.TarFile(fileobj=archive)
    except tarfile.TarError:
        raise Foreign from None
    while member := _next(tar):
        _forget_members(tar)
        if member.type != tarfile.REGTYPE or member.issparse() or not is_safe(member.name):
            raise Damaged(f"{member.name[:200]!r} is not a plain file inside it")
        if member.offset_data + member.size > os.fstat(archive.fileno()).st_size:
            raise Damaged("it is cut short")
        if content := tar.extractfile(member):
            yield member.name, content


def verified_checksums(archive: IO[bytes]) -> Iterator[tuple[str, str]]:
    """Each name and checksum. They are the right ones only if this runs to its end without raising."""
    remaining = members(archive)
    with tempfile.TemporaryFile() as found:
        for name, content in remaining:
            if name == CHECKSUMS:
                found.seek(0)
                for ours, listed in zip_longest(found, content):
                    if ours != listed:
                        culprit = (ours or listed).decode(errors="replace").partition("  ")[2].strip()
                        raise Damaged(f"{culprit[:200]!r} does not match the checksums")
                if next(remaining, None):
                    raise Damaged("something was added to it")
                return
            checksum = checksum_of(content)
            found.write(_line(name, checksum))
            yield name, checksum
    raise Damaged("it is cut short")


def checksum_of(file: IO[bytes]) -> str:
    digest = hashlib.sha256()
    while chunk := file.read(CHUNK_BYTES):
        digest.update(chunk)
    return digest.hexdigest()


def is_safe(name: str) -> bool:
    return name.isprintable() and "\\" not in name and not {"", ".", ".."}.intersection(name.split("/"))


def _line(name: str, checksum: str) -> bytes:
    return f"{checksum}  {name}\n".encode()


def _next(tar: tarfile.TarFile) -> tarfile.TarInfo | None:
    try:
        return tar.next()
    except tarfile.TarError:
        raise Damaged("it is cut short") from None


def _forget_members(tar: tarfile.TarFile) -> None:
    """tarfile would keep a record of every one."""
    vars(tar)["members"].clear()


class _Digesting:
    def __init__(self, file: IO[bytes], digest: "hashlib._Hash") -> None:
        self._file = file
        self._digest = digest

    def read(self, size: int = -1, /) -> bytes:
        chunk = self._file.read(size)
        self._digest.update(chunk)
        return chunk
