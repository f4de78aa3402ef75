"""Where each scene stands. It is worked out from its takes' jobs, so nothing has to happen when one ends."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from django.db.models import Prefetch, QuerySet

from jobs import wording
from jobs.models import Asset, Job, Status
from sumeboard.review import decisions
from sumeboard.review.models import Decision
from sumeboard.storyboards.models import Choice, Kind, Scene, Storyboard, Take


@dataclass(frozen=True)
class Result:
    """A still or a clip that can be shown."""

    asset: Asset
    take: Take
    number: int
    """Among the scene's stills, or its clips. Trashing one renumbers no other."""
    job: Job | None
    decision: Decision | None

    def __str__(self) -> str:
        return f"{self.take.get_kind_display()} {self.number}"

    @property
    def kind(self) -> str:
        return self.take.kind

    @property
    def picture(self) -> Asset:
        """A clip's is the still that it starts on."""
        return self.take.first_frame or self.asset

    @property
    def is_approved(self) -> bool:
        return self.decision is not None and self.decision.approved

    @property
    def standing(self) -> str:
        return self.decision.verdict if self.decision else "Undecided"


@dataclass
class Track:
    """A scene's stills, or its clips."""

    kind: Kind
    made: int = 0
    """How many of its takes were ordered from a model."""
    in_vain: Job | None = None
    """The latest job of the last of those, if nothing came of that take. The next order is then its retry."""
    jobs: list[Job] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    trashed: list[Result] = field(default_factory=list)
    choice: Choice | None = None

    @property
    def latest_job(self) -> Job | None:
        return max(self.jobs, key=lambda job: job.pk, default=None)

    @property
    def under_way(self) -> Job | None:
        return next(filter(_is_under_way, self.jobs), None)

    @property
    def failed(self) -> Job | None:
        """The latest job, if it ended with nothing to show and nobody has chosen a take since."""
        job = self.latest_job
        if not job or _is_under_way(job) or job.outputs or (self.choice and self.choice.after >= job.pk):
            return None
        return job

    @property
    def state(self) -> str:
        job = self.under_way or self.failed
        return wording.state(job) if job else ""

    def best_of(self, results: Sequence[Result]) -> Result | None:
        """The one that was chosen, unless one asked for since has arrived."""
        return max(reversed(results), key=self._rank, default=None)

    def _rank(self, result: Result) -> tuple[int, bool]:
        if self.choice and self.choice.asset_id == result.asset.pk:
            return self.choice.after, True
        return result.job.pk if result.job else 0, False


@dataclass
class Panel:
    scene: Scene
    stills: Track = field(default_factory=lambda: Track(Kind.STILL))
    clips: Track = field(default_factory=lambda: Track(Kind.CLIP))

    def track(self, kind: str) -> Track:
        return self.stills if kind == Kind.STILL else self.clips

    @property
    def tracks(self) -> tuple[Track, Track]:
        return self.stills, self.clips

    @property
    def results(self) -> list[Result]:
        return self.stills.results + self.clips.results

    @property
    def history(self) -> list[Result]:
        """With those in the trash, as what was said of them stays on record."""
        return self.results + self.stills.trashed + self.clips.trashed

    @property
    def still(self) -> Result | None:
        return self.stills.best_of(self.stills.results)

    @property
    def fitting_clips(self) -> list[Result]:
        """Those that were made from the current still."""
        still = self.still
        return [clip for clip in self.clips.results if still and clip.take.first_frame_id == still.asset.pk]

    @property
    def clip(self) -> Result | None:
        """It is out of date only if none fits."""
        return self.clips.best_of(self.fitting_clips or self.clips.results)

    @property
    def is_animated(self) -> bool:
        return bool(self.fitting_clips)

    @property
    def clip_is_out_of_date(self) -> bool:
        return bool(self.clips.results) and not self.is_animated

    @property
    def current(self) -> list[Result]:
        """The still, and its clip."""
        return [result for result in (self.still, self.clip if self.is_animated else None) if result]

    @property
    def shown(self) -> Result | None:
        """What stands for the scene when the board is played."""
        return self.clip if self.is_animated else self.still

    @property
    def is_approved(self) -> bool:
        return self.still is not None and self.still.is_approved

    @property
    def is_busy(self) -> bool:
        return bool(self.stills.under_way or self.clips.under_way)

    @property
    def needs_still(self) -> bool:
        return not self.still and not self.stills.under_way

    @property
    def may_be_animated(self) -> bool:
        """Not while a new still is on its way, which would put the clip out of date at once."""
        return self.is_approved and not self.is_busy

    @property
    def needs_clip(self) -> bool:
        return self.may_be_animated and not self.is_animated


@dataclass(frozen=True)
class Tally:
    """A board's scenes, counted."""

    panels: Sequence[Panel]

    def __str__(self) -> str:
        return f"{self.stills} boarded, {self.approved} approved, {self.animated} animated"

    @property
    def seconds(self) -> int:
        return sum(panel.scene.seconds for panel in self.panels)

    @property
    def stills(self) -> int:
        return sum(panel.still is not None for panel in self.panels)

    @property
    def approved(self) -> int:
        return sum(panel.is_approved for panel in self.panels)

    @property
    def animated(self) -> int:
        return sum(panel.is_animated for panel in self.panels)

    @property
    def needing_stills(self) -> int:
        return sum(panel.needs_still for panel in self.panels)

    @property
    def needing_clips(self) -> int:
        return sum(panel.needs_clip for panel in self.panels)


def panels_of(board: Storyboard) -> list[Panel]:
    return panels_for(board.scenes.all())


def panels_by_board(boards: Sequence[Storyboard]) -> dict[int, list[Panel]]:
    panels = panels_for(Scene.objects.filter(board__in=boards))
    return {board.pk: [panel for panel in panels if panel.scene.board_id == board.pk] for board in boards}


def panels_for(scenes: QuerySet[Scene]) -> list[Panel]:
    """In order, in the same few queries however many there are."""
    panels = {scene.pk: Panel(scene) for scene in scenes.prefetch_related("board")}
    for choice in Choice.objects.filter(scene__in=panels):
        panels[choice.scene_id].track(choice.kind).choice = choice

    jobs = Job.objects.defer("body", "input").prefetch_related("assets").order_by("pk")
    found = Take.objects.filter(scene__in=panels).select_related("item", "upload", "first_frame")
    takes = list(found.prefetch_related(Prefetch("item__jobs", jobs)))
    decided = decisions.latest(asset.pk for take in takes for asset, _ in _files_of(take))
    counts = defaultdict[tuple[int, str], int](int)
    for take in takes:
        panel = panels[take.scene_id]
        # A job that was moved to another project is no longer this board's to show.
        track, project_id = panel.track(take.kind), panel.scene.board.project_id
        if take.item:
            jobs_here = [job for job in take.item.jobs.all() if job.project_id == project_id]
            track.made += 1
            track.jobs += jobs_here
            is_in_vain = jobs_here and not any(_is_under_way(job) or job.outputs for job in take.item.jobs.all())
            track.in_vain = jobs_here[-1] if is_in_vain and jobs_here[-1].pk == take.item.job_id else None
        for asset, job in _files_of(take):
            number = counts[take.scene_id, take.kind] = counts[take.scene_id, take.kind] + 1
            if asset.project_id == project_id:
                among = track.trashed if asset.trashed_at or asset.purged_at else track.results
                among.append(Result(asset, take, number, job, decided.get(asset.pk)))
    return list(panels.values())


def _files_of(take: Take) -> Iterator[tuple[Asset, Job | None]]:
    if take.upload:
        yield take.upload, None
    elif take.item:
        yield from ((asset, job) for job in take.item.jobs.all() for asset in job.outputs)


def _is_under_way(job: Job) -> bool:
    return not job.terminal or (job.status == Status.COMPLETED and not job.outputs_known)
