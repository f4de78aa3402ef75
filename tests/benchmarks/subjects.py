"""What the cases ask about. The rows are the same at every size, whatever their ids."""

import io
from datetime import timedelta
from pathlib import Path
from uuid import uuid4

from django.conf import settings
from django.db.models import Count
from django.utils import timezone
from PIL import Image

from jobs.models import Asset, Batch, Budget, Heartbeat, Job, Queue
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import AuditEntry, Notice, Token, User
from sumeboard.library.models import Comment, Preset
from sumeboard.sheets.actions import versions
from sumeboard.sheets.actions.items import Payment
from sumeboard.sheets.reading import read_pasted
from sumeboard.spend.actions import reconcile, statements
from sumeboard.spend.models import Statement
from sumeboard.spend.periods import Period, today
from tests.benchmarks.history import PICTURE
from tests.benchmarks.seed import RARE_PERSON, SPAN

ROWS = "\n".join(f"A paper boat, number {number}" for number in range(48))


def picture(size=(640, 360)):
    file = io.BytesIO()
    Image.effect_noise(size, 20).save(file, "webp")
    return file.getvalue()


def make_ready():
    """A site whose workers are alive, and whose pictures are all one file."""
    for queue in Queue:
        Heartbeat.objects.create(queue=queue, name="benchmark", beat_at=timezone.now())
    path = Path(settings.MEDIA_ROOT, PICTURE)
    path.parent.mkdir(parents=True)
    path.write_bytes(picture())


class Subjects:
    def __init__(self, username):
        self.user = User.objects.get(username=username)
        self.actor, self.project = Actor(self.user), self.user.current_project
        self.token = Token.objects.get(user=self.user)
        self.colleague = User.objects.get(username=RARE_PERSON)
        self.budget = Budget.objects.get(project=self.project)
        self.statement = Statement.objects.get(client=self.project.client)
        self.collection = self.project.collections.get(name="Selects")
        self.notice = Notice.objects.filter(user=self.user).latest("pk")
        self.preset = Preset.objects.create(name="House", user=self.user, project=self.project, model_id="aurora-2")

        # Deep pages start here: far back, with a full page still to come at every size.
        self.long_ago = timezone.now() - SPAN * 0.6
        jobs, assets = self.project.jobs.order_by("-pk"), Asset.objects.filter(project=self.project).order_by("-pk")
        self.old_job = jobs.filter(created_at__lt=self.long_ago).first()
        self.old_asset = assets.in_library().filter(created_at__lt=self.long_ago).first()
        self.old_batch = Batch.objects.filter(created_at__lt=self.long_ago).latest("pk")
        self.old_notice = Notice.objects.filter(created_at__lt=self.long_ago).latest("pk")
        self.old_entry = AuditEntry.objects.filter(at__lt=self.long_ago).latest("pk")

        self.job = jobs.filter(user=self.colleague, status="completed").first()
        self.waiting = jobs.filter(user=self.user, status="waiting").first()
        self.assets = list(assets.in_library().filter(user=self.colleague, job__isnull=False)[:2])
        self.asset = self.assets[0]
        self.comment = Comment.objects.create(asset=self.asset, user=self.user, text="Cooler, please.")
        self.batch = self._batch_with_picks_and_failures()
        self.take = self.batch.jobs.filter(status="completed").earliest("pk")
        self.draft = self._draft("Draft")
        self.pilot = versions.confirm(self.actor, self._draft("Pilot").uuid, Payment(uuid4().hex), pilot=3)
        self.running = self.pilot.sheet.batch
        Job.objects.filter(pk=self.running.jobs.earliest("pk").pk).update(
            status="held", error_code="insufficient_balance"
        )
        self.held = self.running.jobs.get(status="held")
        self.yesterday = today() - timedelta(days=1)
        self.month = Period.month_of(today())
        self.year = Period(today() - timedelta(days=364), today())
        bookkeeper, client = Actor(User.objects.get(username="administrator")), self.project.client
        self.reconciliation = reconcile.begin(bookkeeper, self.month)
        self.bill = {
            "client": client.pk,
            "seal": statements.preview(bookkeeper, client, self.month).paper.statement.seal,
        }

    def _draft(self, name):
        named = {"name": f"{name} of {self.user}", "models": ["aurora-2"]}
        return versions.start_draft(self.actor, self.project.pk, read_pasted(ROWS), **named)

    def _batch_with_picks_and_failures(self):
        shared = self.project.batches.filter(sheet__isnull=False).annotate(size=Count("jobs")).filter(size=6)
        for condition in ({"assets__verdict": "picked"}, {"assets__verdict": "rejected"}, {"status": "failed"}):
            shared = shared.filter(pk__in=Job.objects.filter(**condition).values("batch"))
        return shared.earliest("pk")
