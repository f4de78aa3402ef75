"""Jobs in Sume's wire shapes."""

from dataclasses import dataclass

from sumeboard.sandbox import outputs
from sumeboard.sandbox.errors import Refusal
from sumeboard.sandbox.store import Job
from sumeboard.sandbox.validation import ENVELOPE
from sumeboard.sandbox.wire import Json, cents, timestamp
from sumeboard.sandbox.workspace import Workspace

# Our state → the status route's word for it, and the next action.
STATES = {
    "queued": ("IN_QUEUE", "poll_status"),
    "processing": ("IN_PROGRESS", "poll_status"),
    "completed": ("COMPLETED", "fetch_result"),
    "failed": ("FAILED", "inspect_events"),
    "canceled": ("CANCELED", "inspect_events"),
}
MICROS_PER_CREDIT = 16_000


def credits(micros: int) -> int:
    return -(-micros // MICROS_PER_CREDIT)


def error(job: Job) -> Json | None:
    if job.refusal:
        return Refusal(job.refusal).describe()
    if job.status != "failed":
        return None
    moderated = job.tagged("#moderate")
    return {
        "code": "generation_rejected" if moderated else "generation_failed",
        "message": "The model's content policy rejected this request." if moderated else "The model could not finish.",
        "category": "provider",
        "stage": "generation",
        "retryable": not moderated,
        "retry_after_seconds": None,
        "public_reason": "content_policy_rejected" if moderated else "generation_failed",
        "next_action": "fix_input" if moderated else "retry_later",
    }


def events(job: Job) -> list[Json]:
    history = [
        ("created", "queued", job.created_at),
        ("started", "processing", job.started_at),
        (job.status, job.status, job.ended_at),
    ]
    return [
        {
            "id": f"{job.id.replace('job', 'evt')}-{number}",
            "type": f"job.{name}",
            "created_at": timestamp(moment),
            "source": "sandbox",
            "status": status,
            "message": f"Job {name}.",
        }
        for number, (name, status, moment) in enumerate(history)
        if moment is not None
    ]


@dataclass(frozen=True)
class Presenter:
    """Use it during a turn of the workspace."""

    workspace: Workspace
    origin: str

    def job(self, job: Job) -> Json:
        return {
            "id": job.id,
            "type": job.type,
            "status": job.status,
            "model": job.request["model"],
            "idempotency_key": job.key,
            "communication_mode": job.request.get("mode", "webhook" if "webhook_url" in job.request else "async"),
            "auth_source": "api_key",
            "created_at": timestamp(job.created_at),
            "updated_at": timestamp(job.ended_at or job.started_at or job.created_at),
            "started_at": timestamp(job.started_at),
            "completed_at": timestamp(job.ended_at if job.status != "canceled" else None),
            "canceled_at": timestamp(job.ended_at if job.status == "canceled" else None),
            "input": {name: value for name, value in job.request.items() if name not in ENVELOPE},
            "result": self.result(job) if job.status == "completed" else None,
            "error": error(job),
            "usage_summary": None if job.refusal else self._usage(job),
            "webhook_delivery": None,
        }

    def links(self, job: Job) -> Json:
        return {f"{name}_url": f"{self.origin}/v1/jobs/{job.id}/{name}" for name in ("status", "result", "events")}

    def progress(self, job: Job) -> Json:
        """What the answers to a submit and a status read share."""
        ended = job.ended_at is not None
        hint = None if ended else self.workspace.switches.poll_hint
        return {
            "request_id": job.id,
            "job": self.job(job),
            **self.links(job),
            "cancel_url": f"{self.origin}/v1/jobs/{job.id}/cancel" if job.status == "queued" else None,
            "cancelable": job.status == "queued",
            "next_action": STATES[job.status][1],
            "next_poll_after_seconds": hint,
            "recommended_poll_interval_seconds": hint,
            "retry_after_seconds": None,
            "result_ready": job.status == "completed",
            "terminal": ended,
        }

    def result(self, job: Job) -> Json:
        artifacts = [self._artifact(output) for output in outputs.published(job, self.workspace.now)]
        poster = next((artifact for artifact in artifacts if "stage" in artifact), None)
        return {"artifacts": artifacts, **({"poster_url": poster["url"]} if poster else {})}

    def _artifact(self, output: outputs.Output) -> Json:
        file = self.workspace.store.file(output.id)  # the list does not wait for drawing, so it may find none
        return {
            "id": output.id,
            "type": output.content_type.partition("/")[0],
            "url": self.origin + output.path,
            "content_type": output.content_type,
            "public_artifact_id": output.id,
            "visibility": "public_by_link",
            **({"stage": "poster"} if output.poster else {}),
            "size_bytes": file.size if file else None,
            "width": None,
            "height": None,
            "duration_ms": None,
            "checksum_sha256": file.sha256 if file else None,
        }

    def _usage(self, job: Job) -> Json:
        status, changed_at = "reserved", job.created_at
        if job.ended_at is not None:
            captured_at = job.ended_at + self.workspace.switches.capture_seconds
            if job.status != "completed":
                status, changed_at = "refunded", job.ended_at
            elif self.workspace.now >= captured_at:
                status, changed_at = "captured", captured_at
        refund = job.price if status == "refunded" else 0
        capture = job.price if status == "captured" else 0
        amounts = {"reserved": job.price, "captured": capture, "refunded": refund, "released": refund}
        return {
            "status": status,
            "final": status != "reserved",
            "updated_at": timestamp(changed_at),
            **{f"{name}_usd_cents": cents(micros) for name, micros in amounts.items()},
            **{f"{name}_credits": credits(micros) for name, micros in amounts.items()},
        }
