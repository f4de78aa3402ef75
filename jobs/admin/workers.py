from django.contrib import admin
from django.contrib.humanize.templatetags.humanize import naturaltime

from jobs.models import Heartbeat, Workspace
from sumeboard.accounts.admin.base import RecordAdmin


@admin.register(Heartbeat)
class HeartbeatAdmin(RecordAdmin[Heartbeat]):
    list_display = ["name", "queue", "last_heartbeat"]
    ordering = ["queue", "-beat_at"]

    def last_heartbeat(self, heartbeat: Heartbeat) -> str:
        return naturaltime(heartbeat.beat_at)


@admin.register(Workspace)
class WorkspaceAdmin(RecordAdmin[Workspace]):
    list_display = ["__str__", "sending", "paused_at", "running_limit", "accepted_limit", "catalogue_read_at"]

    def sending(self, workspace: Workspace) -> str:
        return f"Paused: {workspace.pause_code.replace('_', ' ')}" if workspace.paused_at else "On"
