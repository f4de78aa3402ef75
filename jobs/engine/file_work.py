"""What the slices of the files queue do."""

from collections.abc import Iterator, Sequence
from typing import Any

from jobs import upstream
from jobs.engine.calls import Call, in_seconds
from jobs.engine.copy import CLAIM_SECONDS, Copy
from jobs.models import Asset, Job
from jobs.sume.media import MAX_SECONDS

SOON_SECONDS = 5


class FileWork:
    threads = 8
    # Taking work for as long as a download may last keeps the slices alive at one time to two.
    taking_seconds: float = MAX_SECONDS
    draining_seconds: float = MAX_SECONDS

    def is_pending(self) -> bool:
        # Staying while renders are under way spares each result the wait for a slice to start.
        soon = Asset.objects.filter(copy_due_at__lte=in_seconds(SOON_SECONDS))
        return soon.exists() or Job.objects.at_sume().exists()

    def claim(self, under_way: Sequence[Call[Any]]) -> Iterator[Call[Any]]:
        due = Asset.objects.due().exclude(pk__in=_assets_of(under_way)).order_by("copy_due_at")
        for asset in due[: self.threads - len(under_way)]:
            if due.filter(pk=asset.pk).update(copy_due_at=in_seconds(CLAIM_SECONDS)):
                yield Copy(asset, upstream.media_host())

    def renew(self, under_way: Sequence[Call[Any]]) -> None:
        Asset.objects.uncopied().filter(pk__in=_assets_of(under_way)).update(copy_due_at=in_seconds(CLAIM_SECONDS))


def _assets_of(calls: Sequence[Call[Any]]) -> list[int]:
    return [call.asset.pk for call in calls if isinstance(call, Copy)]
