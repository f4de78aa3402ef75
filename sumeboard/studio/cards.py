"""A job as the board and its own page show it."""

from dataclasses import dataclass
from functools import cached_property

from jobs import references, wording
from jobs.actions.access import role_to_control
from jobs.inputs import as_text, flatten
from jobs.models import Asset, Job, Status, Workspace
from jobs.models.jobs import JobQuerySet
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Role

# The frames that `jobs.css` has, by width over height.
SHAPES = {"tall": 3 / 4, "square": 1, "standard": 4 / 3, "photo": 3 / 2, "wide": 16 / 9, "cinema": 21 / 9}
TONES: dict[str, str] = {
    Status.PROCESSING: "info",
    Status.HELD: "warning",
    Status.COMPLETED: "success",
    Status.FAILED: "error",
}


@dataclass
class Card:
    job: Job
    actor: Actor
    role: Role
    may_create: bool
    workspace: Workspace

    @property
    def title(self) -> str:
        return self.job.prompt or self.job.model.name

    @property
    def state(self) -> str:
        return wording.state(self.job)

    @property
    def cost(self) -> str:
        return wording.cost(self.job)

    @cached_property
    def explanation(self) -> str:
        return wording.explanation(self.job, self.workspace)

    @property
    def tone(self) -> str:
        is_short = self.job.status == Status.COMPLETED and self.explanation
        return "warning" if is_short or (self.job.is_slow and not self.job.terminal) else TONES.get(self.job.status, "")

    @property
    def is_moving(self) -> bool:
        return not self.job.terminal and self.job.status != Status.HELD

    @property
    def is_collecting(self) -> bool:
        """Paid for, with files still to come: running it again would be the wrong remedy."""
        return self.job.status == Status.COMPLETED and not self.job.outputs_known

    @property
    def clock_id(self) -> str:
        return f"checked-{self.job.pk}"

    @property
    def took(self) -> str:
        minutes, seconds = divmod(
            round(((self.job.ended_at or self.job.created_at) - self.job.created_at).total_seconds()), 60
        )
        return f"{minutes} min {seconds} s" if minutes else f"{seconds} s"

    @property
    def may_control(self) -> bool:
        return self.role >= role_to_control(self.actor, self.job)

    @property
    def may_resume(self) -> bool:
        return self.job.status == Status.HELD and self.role >= Role.MANAGER

    @cached_property
    def outputs(self) -> list[Asset]:
        return self.job.outputs

    @cached_property
    def results(self) -> list[Asset]:
        """The outputs that have not been thrown away."""
        return [asset for asset in self.outputs if not asset.trashed_at]

    @property
    def poster(self) -> Asset | None:
        return next((asset for asset in self.job.assets.all() if asset.role == Asset.Role.POSTER), None)

    @property
    def cover(self) -> Asset | None:
        return next((asset for asset in self.results if asset.is_image), self.poster) if self.results else None

    @property
    def shape(self) -> str:
        """The frame nearest to what was asked for, so that it is reserved before there is a result."""
        width, _, height = str(self.job.input.get("aspect_ratio")).partition(":")
        if width.isdecimal() and height.isdecimal() and int(height):
            ratio = int(width) / int(height)
        elif self.cover and self.cover.width and self.cover.height:
            ratio = self.cover.width / self.cover.height
        else:
            ratio = SHAPES["wide" if self.job.kind == "video" else "square"]
        if len(self.outputs) == 2:  # They sit side by side.
            ratio *= 2
        return min(SHAPES, key=lambda shape: abs(SHAPES[shape] - ratio))

    @property
    def settings(self) -> list[tuple[str, str]]:
        fields = self.job.model.spec.accepted
        shown_apart = {"prompt", *(name for name, field in fields.items() if field.type == "media")}
        given = {name: value for name, value in flatten(self.job.input).items() if name not in shown_apart}
        return [(fields[name].label if name in fields else name, as_text(value)) for name, value in given.items()]

    @property
    def references(self) -> list[tuple[str, Asset | None, str]]:
        """Each one's role, with its file if the reader may see that, and the value that the job was given."""
        files = {asset.handle: asset for asset in Asset.objects.visible_to(self.actor).filter(uses__job=self.job)}
        used = references.media_in(self.job.model.spec, self.job.input)
        return [(field.label, files.get(value), value) for field, value in used]

    @property
    def request_body(self) -> str:
        return bytes(self.job.body or b"").decode()


def cards(actor: Actor, jobs: JobQuerySet) -> list[Card]:
    """In the same few queries, however many jobs there are."""
    roles = {
        pk: role for role in (Role.CREATOR, Role.MANAGER) for pk in actor.projects(role).values_list("pk", flat=True)
    }
    billable = set(actor.billable_projects().values_list("pk", flat=True))
    workspace = Workspace.load()
    shown = jobs.for_display().select_related("submission")
    return [
        Card(job, actor, roles.get(job.project_id, Role.VIEWER), job.project_id in billable, workspace) for job in shown
    ]
