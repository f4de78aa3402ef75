from uuid import UUID

from django.db.models import Q

from jobs.actions.access import find_job
from jobs.models import Asset, Job, Status
from jobs.models.jobs import UNFINISHED
from sumeboard.accounts.actor import Actor
from sumeboard.library import search
from sumeboard.library.filters import Filters, JobStatus

WITHOUT_FILES = (*UNFINISHED, Status.FAILED, Status.CANCELED)


class JobSearch(Filters):
    """The library's filters, answered in jobs: also those that have no file to show."""

    def page(self, actor: Actor, status: str | None, before: UUID | None, limit: int) -> tuple[list[Job], bool]:
        """The newest `limit` matches, and whether there are older ones."""
        jobs = Job.objects.visible_to(actor).filter(
            self._who_and_when(actor), self._lookups(model="model", kind="kind")
        )
        if status:
            jobs = jobs.filter(status__in=UNFINISHED if status == JobStatus.UNFINISHED else [status])
        if before:
            jobs = jobs.filter(pk__lt=find_job(actor, before).pk)
        sources = [jobs]
        if query := self.chosen.get("q"):
            # Two queries, so that each has an index: the search index is of files, and the other jobs are few.
            sources = [
                jobs.filter(pk__in=search.matching(Asset.objects.all(), query).values("job")),
                jobs.filter(*(Q(prompt__icontains=word) for word in query.split()), status__in=WITHOUT_FILES),
            ]
        pks = {pk for source in sources for pk in source.order_by("-pk").values_list("pk", flat=True)[: limit + 1]}
        return list(Job.objects.filter(pk__in=pks).for_display().order_by("-pk")[:limit]), len(pks) > limit
