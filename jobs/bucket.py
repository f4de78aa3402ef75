"""S3-compatible storage that behaves as a local folder does: files stream and seek, and every failure is an OSError."""

import errno
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NoReturn

import boto3
import botocore.session
from boto3.exceptions import Boto3Error
from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from storages.backends.s3 import S3Storage
from urllib3.exceptions import HTTPError

BUFFER_BYTES = 256 * 1024
ERRNO_OF_STATUS = {403: errno.EACCES, 404: errno.ENOENT, 507: errno.ENOSPC}
# The address has all that is needed, so nothing comes from ~/.aws or from a cloud's metadata service.
NO_AMBIENT_SETTINGS = {
    "profile": (None, None, None, None),
    "config_file": (None, None, os.devnull, None),
    "credentials_file": (None, None, os.devnull, None),
    "defaults_mode": (None, None, "legacy", None),
}
CLIENT = Config(
    signature_version="s3v4",
    s3={"addressing_style": "path"},
    connect_timeout=5,
    read_timeout=20,
    retries={"mode": "standard", "total_max_attempts": 2},
    max_pool_connections=50,
    # Many S3-compatible services refuse the newer checksums.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)


@contextmanager
def _as_os_errors() -> Iterator[None]:
    """Only a fault's name is kept: a service's own words can quote the request."""
    try:
        yield
    except ClientError as error:
        number = ERRNO_OF_STATUS.get(error.response["ResponseMetadata"]["HTTPStatusCode"], errno.EIO)
        raise OSError(number, f"the bucket answered {error.response.get('Error', {}).get('Code')}") from None
    except (BotoCoreError, Boto3Error, HTTPError) as error:
        raise OSError(errno.EIO, f"{type(error).__name__} on the way to the bucket") from None


class BucketStorage(S3Storage):  # type: ignore[misc]
    file_overwrite = False
    session_profile = None
    # Threads would hold many parts of a large file in memory at once.
    transfer_config = TransferConfig(use_threads=False, preferred_transfer_client="classic")

    _save = _as_os_errors()(S3Storage._save)
    delete = _as_os_errors()(S3Storage.delete)
    exists = _as_os_errors()(S3Storage.exists)
    listdir = _as_os_errors()(S3Storage.listdir)
    size = _as_os_errors()(S3Storage.size)

    @cached_property
    def connection(self) -> Any:
        """One for all threads, because each costs megabytes."""
        core = botocore.session.Session(NO_AMBIENT_SETTINGS)
        session = boto3.Session(self.access_key, self.secret_key, region_name=self.region_name, botocore_session=core)
        resource = session.resource("s3", endpoint_url=self.endpoint_url, config=CLIENT)
        # Processes that shared a socket would get each other's answers.
        os.register_at_fork(after_in_child=resource.meta.client.close)
        return resource

    def url(self, name: str) -> NoReturn:
        raise ValueError("A stored file has no address of its own, which would outlast the right to see it.")

    def _open(self, name: str, mode: str = "rb") -> File[bytes]:
        if mode != "rb":
            raise io.UnsupportedOperation("A stored file can only be read, as bytes.")
        reader = _Reader(self.connection.meta.client, self.bucket_name, self._normalize_name(name))
        file = File(io.BufferedReader(reader, BUFFER_BYTES), name)
        file.size = reader.size
        return file


class _Reader(io.RawIOBase):
    """Reads from one response for as long as it can. django-storages would first fetch the whole file."""

    def __init__(self, client: Any, bucket: str, key: str) -> None:
        self._client = client
        self._object = {"Bucket": bucket, "Key": key}
        self._position = self._body_position = 0
        self._body: Any = None
        with _as_os_errors():
            response = client.get_object(**self._object)
        self._body = response["Body"]
        self.size: int = response["ContentLength"]

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self.size}[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self.size:
            return 0
        try:
            data = self._read(len(buffer), afresh=self._position != self._body_position)
        except OSError:
            # Services hang up on a reader that pauses, as a slow download does.
            data = self._read(len(buffer), afresh=True)
        buffer[: len(data)] = data
        self._position = self._body_position = self._position + len(data)
        return len(data)

    @_as_os_errors()
    def _read(self, most: int, *, afresh: bool) -> bytes:
        if afresh:
            self._body.close()
            self._body = self._client.get_object(**self._object, Range=f"bytes={self._position}-")["Body"]
        data: bytes = self._body.read(most)
        return data

    def close(self) -> None:
        if self._body is not None:
            self._body.close()
        super().close()
