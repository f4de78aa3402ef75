from django.contrib import admin
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.utils import timezone

from jobs import wording
from jobs.actions.resume import resume_sending
from jobs.admin.buttons import ButtonAdmin
from jobs.engine.workers import SILENCE, workers_alive
from jobs.models import Heartbeat, Workspace
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.admin.base import RecordAdmin


@admin.register(Heartbeat)
class HeartbeatAdmin(RecordAdmin[Heartbeat]):
    list_display = ["name", "queue", "state", "last_heartbeat"]
    list_display_links = None
    ordering = ["queue", "-beat_at"]

    def state(self, heartbeat: Heartbeat) -> str:
        return "Alive" if timezone.now() - heartbeat.beat_at <= SILENCE else "Stopped"

    def last_heartbeat(self, heartbeat: Heartbeat) -> str:
        return naturaltime(heartbeat.beat_at)


@admin.register(Workspace)
class WorkspaceAdmin(ButtonAdmin[Workspace]):
    list_display = ["__str__", "sending", "workers", "running_limit", "accepted_limit", "catalogue_read_at"]
    button_label = "Resume sending"

    def press(self, actor: Actor) -> str:
        return resume_sending(actor)

    def sending(self, workspace: Workspace) -> str:
        if not workspace.paused_at:
            return "On"
        trouble = wording.account_trouble(workspace.pause_code)
        return f"Paused {naturaltime(workspace.paused_at)}. {trouble.reason} {trouble.remedy}"

    def workers(self, workspace: Workspace) -> str:
        return "Alive" if workers_alive() else "Stopped. Start them with “sumeboard up”."
