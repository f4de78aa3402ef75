"""Sume's error codes, and what each one leaves behind when it refuses a submit."""

import json
from dataclasses import dataclass
from typing import Literal

from sumeboard.sandbox.wire import Json, Request, Response


@dataclass(frozen=True)
class Kind:
    status: int
    message: str
    next_action: str = "fix_input"
    retry_after: int | None = None  # set when retrying can help
    key: Literal["freed", "spent"] | None = None  # set when the refusal leaves a dead job record


def _later(status: int, message: str, seconds: int = 2, key: Literal["freed"] | None = None) -> Kind:
    return Kind(status, message, "retry_later", seconds, key)


KINDS = {
    "invalid_request": Kind(400, "The request is not valid."),
    "bad_request": Kind(400, "The body is not a JSON object."),
    "unknown_parameter": Kind(400, "Unknown query parameter."),
    "media_unreadable": Kind(400, "An input file could not be read."),
    "media_read_unavailable": Kind(400, "Input files cannot be read at the moment."),
    "image_not_fetchable": Kind(400, "An input image could not be fetched."),
    "input_media_unreachable": Kind(400, "An input file could not be reached."),
    "input_media_too_large": Kind(400, "An input file is too large."),
    "concurrency_limit_reached": _later(400, "Too many jobs are in flight.", 30, "freed"),
    "unauthorized": Kind(401, "The API key is missing or not valid.", "authenticate"),
    "session_not_accepted": Kind(401, "This route takes an API key, not a session.", "authenticate"),
    "api_key_not_accepted": Kind(401, "This route does not take an API key.", "authenticate"),
    "insufficient_funds": Kind(402, "The balance is too low for this job.", "add_funds", key="spent"),
    "insufficient_credits": Kind(402, "There are too few credits for this job.", "add_funds", key="spent"),
    "api_key_spend_limit_exceeded": Kind(403, "This key has reached its spend limit.", "add_funds", key="spent"),
    "insufficient_scope": Kind(403, "This key lacks the scope for this route.", "authenticate"),
    "open_key_route_not_allowed": Kind(403, "This key may not use this route.", "authenticate"),
    "not_found": Kind(404, "Not found."),
    "job_not_found": Kind(404, "There is no such job."),
    "model_not_found": Kind(404, "There is no such model."),
    "project_not_found": Kind(404, "There is no such project."),
    "idempotency_conflict": Kind(409, "This Idempotency-Key was used with a different body."),
    "job_not_completed": Kind(409, "The job has not completed yet.", "poll_status", 2),
    "job_failed": Kind(409, "The job failed.", "inspect_events"),
    "job_canceled": Kind(409, "The job was canceled.", "inspect_events"),
    "job_generation_already_started": Kind(409, "Generation has already started.", "poll_status"),
    "job_not_cancelable": Kind(409, "The job has already ended.", "inspect_events"),
    "asset_upload_incomplete": Kind(409, "The upload's bytes did not arrive."),
    "draft_expired": Kind(410, "The draft has expired."),
    "payload_too_large": Kind(413, "The body is too large."),
    "asset_too_large": Kind(413, "The file is too large."),
    "unsupported_media_type": Kind(415, "Send the body as application/json."),
    "rate_limited": _later(429, "Too many requests.", 5),
    "queue_full": _later(429, "The workspace's queue is full.", 30, "freed"),
    "internal_error": _later(500, "Something went wrong on our side."),
    "billing_in_dashboard": Kind(501, "Billing is shown in the dashboard.", "contact_support"),
    "provider_submission_failed": _later(502, "The model did not take the job.", 5, "freed"),
    "provider_capacity_exceeded": _later(503, "The model is at capacity.", 10, "freed"),
    "provider_not_configured": Kind(503, "The model is not available.", "contact_support", key="freed"),
    "database_busy": _later(503, "The database is busy."),
    "deploy_draining": _later(503, "This server is shutting down."),
    "overloaded": _later(503, "The service is overloaded."),
    "replica_not_ready": _later(503, "This server is not ready."),
    "api_key_auth_unavailable": _later(503, "Keys cannot be checked at the moment."),
    "asset_store_not_configured": Kind(503, "Uploads are not available.", "contact_support"),
    "wait_canceled": Kind(503, "The wait was canceled. The jobs are unaffected.", "poll_status", 1),
    "wait_deadline_exceeded": Kind(503, "The wait was cut short. The jobs are unaffected.", "poll_status", 1),
}

CATEGORIES = {"fix_input": "validation", "authenticate": "auth", "add_funds": "billing"}


class Refusal(Exception):
    def __init__(
        self, code: str, message: str | None = None, details: Json | None = None, retry_after: int | None = None
    ) -> None:
        self.code = code
        self.kind = KINDS[code]
        self.message = message or self.kind.message
        self.details = details or {}
        self.retry_after = retry_after or self.kind.retry_after
        super().__init__(self.message)

    @classmethod
    def invalid(cls, problems: dict[str, str]) -> "Refusal":
        """A 400 that lists what is wrong with each field."""
        errors = [
            {"path": path, "loc": ["body", *path.split(".")], "message": message, "type": "value_error"}
            for path, message in problems.items()
        ]
        summary = " ".join(f"{path}: {message}" for path, message in problems.items())
        return cls("invalid_request", summary, {"errors": errors})

    def describe(self) -> Json:
        category = CATEGORIES.get(self.kind.next_action, "runtime")
        return {
            "code": self.code,
            "message": self.message,
            "category": category,
            "stage": category,
            "retryable": self.retry_after is not None,
            "retry_after_seconds": self.retry_after,
            "public_reason": self.code,
            "next_action": self.kind.next_action,
        }

    def response(self, request_id: str) -> Response:
        error = self.describe() | {"request_id": request_id} | ({"details": self.details} if self.details else {})
        headers = {"retry-after": str(self.retry_after)} if self.retry_after else {}
        return Response.json({"error": error}, self.kind.status, headers)


LARGEST_JSON = 1024 * 1024


def read_json(request: Request) -> Json:
    """The request's body, or the refusal that it earns."""
    if not request.headers.get("content-type", "").startswith("application/json"):
        raise Refusal("unsupported_media_type")
    if len(request.body) > LARGEST_JSON:
        raise Refusal("payload_too_large")
    try:
        content = json.loads(request.body)
    except (ValueError, RecursionError):
        raise Refusal("bad_request") from None
    if not isinstance(content, dict):
        raise Refusal("bad_request")
    return content
