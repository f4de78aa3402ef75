"""What a backup holds, in this order."""

import re
from importlib import metadata
from itertools import islice
from typing import IO

from pydantic import AwareDatetime, BaseModel, ValidationError

from sumeboard.ops import schema
from sumeboard.ops.backup.archive import Foreign, members
from sumeboard.web.problems import Conflict

MANIFEST = "sumeboard.json"
SECRET_KEY = "secret-key"
TABLES = "tables"
SANDBOX = "sandbox"
FILES = "files"
# Files that a row names but the storage lacked, one to a line.
MISSING = "missing.txt"

LONGEST_MANIFEST = 1024**2


class Manifest(BaseModel):
    """Every release must be able to read this of every other."""

    release: str
    migrations: list[schema.Migration]
    as_of: AwareDatetime
    sandbox: bool
    identity: str  # a digest of the API key and host, as in each job


def read_opening(archive: IO[bytes]) -> tuple[Manifest, str]:
    """The manifest and the secret key, of a backup that this release can restore."""
    opening = {name: content.read(LONGEST_MANIFEST) for name, content in islice(members(archive), 2)}
    try:
        manifest = Manifest.model_validate_json(opening[MANIFEST])
        secret_key = opening[SECRET_KEY].decode().strip()
    except (KeyError, UnicodeDecodeError, ValidationError):
        raise Foreign from None
    if _numbers(manifest.release) > _numbers(metadata.version("sumeboard")) or schema.unknown(manifest.migrations):
        raise Conflict(f"A newer release of Sumeboard ({manifest.release[:20]}) made this backup. Upgrade first.")
    return manifest, secret_key


def _numbers(release: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", release)[:3]]
