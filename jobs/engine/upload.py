"""Uploads references to Sume, which is free. A job is sent only once all of its own are there."""

from django.db import transaction
from django.utils import timezone

from jobs import references
from jobs.engine import leases
from jobs.engine.calls import Call, backoff, in_seconds
from jobs.models import Job, Queue, Status, Upload
from jobs.sume import Refused, Sume, SumeError, TryLater
from jobs.sume.media import MediaHost, TransferFailed


class SendFile(Call[str | SumeError]):
    def __init__(self, upload: Upload, sume: Sume, host: MediaHost) -> None:
        self.upload = upload
        self.asset = upload.asset
        self.sume = sume
        self.host = host

    def perform(self) -> str | SumeError:
        asset = self.asset
        if asset.purged_at:
            return Refused("reference_deleted", "The file has been deleted.")
        if not asset.archived:
            return TryLater("not_copied", "The file has not been copied from Sume yet.")
        try:
            with asset.file.open("rb") as file:
                # The name is ours, because anyone with the link can read it.
                ticket = self.sume.upload_ticket(asset.content_type, file.size, f"reference{asset.extension}")
                self.host.upload(ticket, file.chunks())
        except SumeError as error:
            return error
        except FileNotFoundError:
            return Refused("reference_missing", "The file is missing from Sumeboard's storage.")
        except (TransferFailed, OSError) as error:
            return TryLater("upload_failed", str(error))
        return ticket.public_url

    def record(self, outcome: str | SumeError) -> None:
        upload = Upload.objects.filter(pk=self.upload.pk)
        needing = Job.objects.filter(status=Status.WAITING, references__asset=self.asset, body=None)
        with transaction.atomic():
            if isinstance(outcome, str):
                upload.update(
                    url=outcome, sent_as=self.sume.identity, uploaded_at=timezone.now(), due_at=None, error=""
                )
                needing.exclude(pk__in=references.jobs_awaiting_uploads()).touch(delay_code="")
                leases.summon_on_commit(Queue.JOBS)
            elif isinstance(outcome, Refused):
                upload.update(due_at=None, url="", error=outcome.message)
                for job in needing.order_by("pk"):
                    _fail(job, outcome)
            else:
                failures = self.upload.failures + 1
                pause = backoff(failures, first=1, longest=60, retry_after=outcome.retry_after)
                upload.update(due_at=in_seconds(pause), failures=failures, error=outcome.message)
                needing.exclude(delay_code="upload_failing").touch(delay_code="upload_failing")


def _fail(job: Job, refusal: Refused) -> None:
    message = f"A reference could not be uploaded to Sume. {refusal.message}"
    with job.locked():
        if job.status == Status.WAITING:
            job.end_unaccepted(Status.FAILED, message, error_code=refusal.code, error_message=message)
