from jobs.models import Job, LedgerEntry
from jobs.models.jobs import JobQuerySet

POSTED = ("project", "user", "token", "model", "reserved_micros", "cost_micros", "created_at")
LOGGED = ("uuid", "status", "error_code")


def post_and_log(jobs: JobQuerySet) -> list[Job]:
    """Finish what was stored or changed in bulk, in the same transaction. Returns the jobs, oldest first."""
    changed = list(jobs.only(*POSTED, *LOGGED).order_by("pk"))
    LedgerEntry.objects.post(changed)
    for job in changed:
        job.log_status()
    return changed
