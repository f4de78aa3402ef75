"""Puts finished files into Django's storage, whole or not at all. A folder and a bucket both fail with OSError."""

import errno
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage

# Left free for the database, which must go on recording what Sume charges.
SPARE_BYTES = 200 * 1024**2
ABANDONED_SECONDS = 3600


class Staged(File):  # type: ignore[type-arg]
    """A file being put together beside the stored ones. Local storage takes it with one rename."""

    file: IO[bytes]

    def temporary_file_path(self) -> str:
        return self.file.name

    def store(self, name: str) -> str:
        self.file.flush()
        os.fsync(self.file.fileno())
        return default_storage.save(name, self)


@contextmanager
def staging(size: int = 0) -> Iterator[Staged]:
    """Raises OSError, as a full disk would, when `size` bytes would leave too little room."""
    folder = _staging_folder()
    if shutil.disk_usage(folder).free < size + SPARE_BYTES:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    with tempfile.NamedTemporaryFile(dir=folder, delete=False) as file:
        try:
            yield Staged(file)
        finally:
            Path(file.name).unlink(missing_ok=True)


def whereabouts() -> str:
    """For an administrator's eyes."""
    if bucket := settings.STORAGES["default"].get("OPTIONS"):
        return "{bucket_name}/{location} at {endpoint_url}".format_map(bucket)
    return str(settings.MEDIA_ROOT)


def is_out_of_space(error: OSError) -> bool:
    return error.errno in (errno.ENOSPC, errno.EDQUOT)


def clear_abandoned() -> None:
    """Remove what killed processes left half written."""
    for path in _staging_folder().iterdir():
        with suppress(FileNotFoundError):
            if time.time() - path.stat().st_mtime > ABANDONED_SECONDS:
                path.unlink()


def _staging_folder() -> Path:
    folder = Path(settings.DATA_DIR) / "staging"
    folder.mkdir(exist_ok=True)
    return folder
