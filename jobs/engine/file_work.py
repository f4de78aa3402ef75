"""What the slices of the files queue do."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.utils import timezone

from jobs import upstream
from jobs.engine.calls import Call, in_seconds
from jobs.engine.copy import CLAIM_SECONDS, Copy
from jobs.engine.upload import SendFile
from jobs.models import Asset, Job, Upload
from jobs.sume.media import MAX_SECONDS

SOON_SECONDS = 5
MOST_COPIES = 8
MOST_UPLOADS = 4


class FileWork:
    threads = MOST_COPIES + MOST_UPLOADS
    # Taking work for as long as a download may last keeps the slices alive at one time to two.
    taking_seconds: float = MAX_SECONDS
    draining_seconds: float = MAX_SECONDS

    def is_pending(self) -> bool:
        soon = in_seconds(SOON_SECONDS)
        return (
            Asset.objects.filter(copy_due_at__lte=soon).exists()
            or Upload.objects.filter(due_at__lte=soon).exists()
            # Staying while renders are under way spares each result the wait for a slice to start.
            or Job.objects.at_sume().exists()
        )

    def claim(self, under_way: Sequence[Call[Any]]) -> Iterator[Call[Any]]:
        yield from self._copies(_assets_of(under_way, Copy))
        yield from self._uploads(_assets_of(under_way, SendFile))

    def renew(self, under_way: Sequence[Call[Any]]) -> None:
        until = in_seconds(CLAIM_SECONDS)
        Asset.objects.uncopied().filter(pk__in=_assets_of(under_way, Copy)).update(copy_due_at=until)
        Upload.objects.exclude(due_at=None).filter(pk__in=_assets_of(under_way, SendFile)).update(due_at=until)

    def _copies(self, under_way: list[int]) -> Iterator[Copy]:
        due = Asset.objects.due().exclude(pk__in=under_way).order_by("copy_due_at")
        for asset in due[: MOST_COPIES - len(under_way)]:
            if due.filter(pk=asset.pk).update(copy_due_at=in_seconds(CLAIM_SECONDS)):
                yield Copy(asset, upstream.media_host())

    def _uploads(self, under_way: list[int]) -> Iterator[SendFile]:
        due = Upload.objects.filter(due_at__lte=timezone.now()).exclude(pk__in=under_way).order_by("due_at")
        for upload in due[: MOST_UPLOADS - len(under_way)]:
            if due.filter(pk=upload.pk).update(due_at=in_seconds(CLAIM_SECONDS)):
                yield SendFile(upload, upstream.sume(), upstream.media_host())


def _assets_of(calls: Sequence[Call[Any]], kind: type[Copy | SendFile]) -> list[int]:
    return [call.asset.pk for call in calls if isinstance(call, kind)]
