"""Copies results into our own storage, and keeps trying until they arrive. It never changes a job's status."""

import logging
import secrets
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.core.files.storage import default_storage
from django.db import transaction

from jobs import storage
from jobs.engine.calls import Call, backoff, in_seconds
from jobs.engine.watch import cue
from jobs.models import Asset, Job
from jobs.models.assets import FAILURES_WORTH_SHOWING
from jobs.sume.media import MAX_BYTES, Download, MediaHost, TransferFailed
from jobs.thumbnails import thumbnail_of

logger = logging.getLogger("jobs")

# A whole file that is wrong in the same way this often is all that Sume has, and is better kept than lost.
MISMATCHES_TO_KEEP = 5
CLAIM_SECONDS = 10
LONGEST_PAUSE_SECONDS = 600
NO_SPACE_SECONDS = 10
ERROR_PAGE_TYPES = frozenset({"text/html", "text/xml", "application/xml", "application/json"})


@dataclass(frozen=True)
class Stored:
    columns: dict[str, Any]


@dataclass(frozen=True)
class NotStored:
    reason: str
    mismatch_sha256: str = ""
    out_of_space: bool = False


class Copy(Call[Stored | NotStored]):
    def __init__(self, asset: Asset, host: MediaHost) -> None:
        self.asset = asset
        self.host = host

    def perform(self) -> Stored | NotStored:
        try:
            with storage.staging(min(self.asset.size or 0, MAX_BYTES)) as staged:
                download = self.host.download(self.asset.source_url, staged.file)
                return self._fault_in(download) or self._store(staged, download)
        except TransferFailed as error:
            return NotStored(str(error))
        except OSError as error:
            if storage.is_out_of_space(error):
                return NotStored("The disk is full.", out_of_space=True)
            logger.warning("file=%s could not be stored: %s", self.asset, error.strerror)
            return NotStored(f"The file could not be stored ({error.strerror}).")
        # Whatever else went wrong must show on the job too.
        except Exception as error:
            logger.exception("file=%s could not be stored", self.asset)
            return NotStored(f"The file could not be stored ({type(error).__name__}).")

    def _matches(self, download: Download) -> bool:
        return self.asset.size in (None, download.size) and self.asset.sha256 in ("", download.sha256)

    def _fault_in(self, download: Download) -> NotStored | None:
        asset = self.asset
        is_vouched_for = self._matches(download) and (asset.sha256 or asset.size)
        looks_like_an_error = download.content_type in ERROR_PAGE_TYPES - {asset.content_type}
        if not download.size or (looks_like_an_error and not is_vouched_for):
            return NotStored("Sume's file host sent an error page or nothing in place of the file.")
        as_always = download.sha256 == asset.mismatch_sha256 and asset.mismatches + 1 >= MISMATCHES_TO_KEEP
        if self._matches(download) or as_always:
            return None
        return NotStored("The file does not match the size or checksum that Sume stated.", download.sha256)

    def _store(self, staged: storage.Staged, download: Download) -> Stored:
        asset = self.asset
        asset.content_type = asset.content_type or download.content_type
        # A bucket would let two copies take one name, and the later one would then delete both.
        stem = f"results/{asset.created_at:%Y/%m/%d}/{asset.uuid}-{secrets.token_hex(4)}"
        columns: dict[str, Any] = {
            "content_type": asset.content_type,
            "size": download.size,
            "sha256": download.sha256,
            "flagged": not self._matches(download),
        }
        if asset.is_image and (thumbnail := thumbnail_of(staged.file)):
            columns["width"], columns["height"] = thumbnail.original_size
            with storage.staging() as small:
                small.write(thumbnail.webp)
                columns["thumbnail"] = small.store(f"{stem}.thumbnail.webp")
        return Stored(columns | {"file": staged.store(stem + asset.extension)})

    def record(self, outcome: Stored | NotStored) -> None:
        job = Job.objects.filter(assets=self.asset)
        with transaction.atomic():
            job.touch()
            if isinstance(outcome, Stored):
                self._record_stored(outcome.columns)
            elif outcome.out_of_space:
                lacking = Asset.objects.due() | Asset.objects.uncopied().filter(pk=self.asset.pk)
                lacking.update(awaits_space=True, copy_due_at=in_seconds(NO_SPACE_SECONDS))
            elif self._record_failure(outcome) % FAILURES_WORTH_SHOWING == 0:
                cue(job)  # Sume may have moved the file.

    def _record_stored(self, columns: dict[str, Any]) -> None:
        asset = self.asset
        done = {"copy_due_at": None, "copy_error": "", "copy_failures": 0, "awaits_space": False}
        if not Asset.objects.uncopied().filter(pk=asset.pk).update(**done, **columns):
            # Another copy got there first, or the trash was emptied meanwhile.
            for name in {"file", "thumbnail"} & columns.keys():
                transaction.on_commit(partial(default_storage.delete, columns[name]))
        elif asset.role == Asset.Role.POSTER and "thumbnail" in columns:
            bare = Asset.objects.outputs().filter(job=asset.job_id, thumbnail="", purged_at=None)
            bare.update(**{name: columns[name] for name in ("thumbnail", "width", "height")})

    def _record_failure(self, outcome: NotStored) -> int:
        asset, failures = self.asset, self.asset.copy_failures + 1
        changes: dict[str, Any] = {}
        if digest := outcome.mismatch_sha256:
            repeats = asset.mismatches if digest == asset.mismatch_sha256 else 0
            changes = {"mismatch_sha256": digest, "mismatches": repeats + 1}
        Asset.objects.uncopied().filter(pk=asset.pk).update(
            copy_failures=failures,
            copy_error=outcome.reason,
            awaits_space=False,
            copy_due_at=in_seconds(backoff(failures, first=1, longest=LONGEST_PAUSE_SECONDS)),
            **changes,
        )
        return failures
