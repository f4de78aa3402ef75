"""What Sume's answers mean. Only a job's id is required of it; whatever else is missing is None."""

from __future__ import annotations

import mimetypes
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from typing import Any, Self

from jobs.sume.wire import Wire

MICROS_PER_CENT = 10_000
DEEPEST_INPUT = 4
IDS_PER_WAIT = 20


class State(StrEnum):
    QUEUED = "queued"
    PROCESSING = "processing"
    COMPLETED = "completed"
    FAILED = "failed"
    CANCELED = "canceled"

    @property
    def ended(self) -> bool:
        return self not in (State.QUEUED, State.PROCESSING)


STATES = {state.value: state for state in State} | {
    "in_queue": State.QUEUED,
    "in_progress": State.PROCESSING,
    "cancelled": State.CANCELED,
}


@dataclass(frozen=True)
class Artifact:
    id: str
    url: str
    content_type: str
    size: int | None
    sha256: str
    is_poster: bool


@dataclass(frozen=True)
class Failure:
    code: str
    message: str

    @classmethod
    def parse(cls, error: Wire) -> Self | None:
        if not error:
            return None
        reason = error.text("public_reason")
        code = reason if reason == "content_policy_rejected" else error.text("code") or reason
        words = [error.text("message"), error["details"].text("provider_error_message")]
        return cls(code[:100], " ".join(dict.fromkeys(filter(None, words))))


@dataclass(frozen=True)
class Limits:
    running: int
    accepted: int

    @classmethod
    def parse(cls, limits: Wire) -> Self | None:
        if not (running := limits.count("concurrency_limit")):
            return None
        accepted = limits.count("accepted_generation_jobs_limit") or running + (limits.count("queued_jobs_limit") or 0)
        return cls(running, accepted)


@dataclass(frozen=True)
class RemoteJob:
    id: str
    state: State | None = None  # None for a state that we do not know
    key: str = ""
    model: str = ""
    type: str = field(default="", compare=False)
    input: Mapping[str, Any] = field(default_factory=dict, compare=False)  # as Sume normalised it
    created_at: datetime | None = None
    render_seconds: float | None = None
    artifacts: tuple[Artifact, ...] | None = None  # None until Sume has listed them
    failure: Failure | None = None
    cost_is_final: bool = False
    captured_micros: int | None = None
    held_micros: int | None = None
    poll_hint: float | None = None
    limits: Limits | None = None

    @classmethod
    def parse(cls, job: Wire) -> Self:
        usage = job["usage_summary"]
        started, completed = job.moment("started_at"), job.moment("completed_at")
        captured = 0 if usage.text("status") == "refunded" else usage.count("captured_usd_cents")
        held = usage.count("reserved_usd_cents")
        return cls(
            id=job.text("id"),
            state=STATES.get(job.text("status").lower()),
            key=job.text("idempotency_key"),
            model=job.text("model"),
            type=job.text("type"),
            input=_storable(job["input"].raw),
            created_at=job.moment("created_at"),
            render_seconds=(completed - started).total_seconds() if started and completed else None,
            artifacts=parse_artifacts(job["result"]),
            failure=Failure.parse(job["error"]),
            cost_is_final=usage.flag("final"),
            captured_micros=None if captured is None else captured * MICROS_PER_CENT,
            held_micros=None if held is None else held * MICROS_PER_CENT,
        )

    @classmethod
    def parse_envelope(cls, data: Wire, poll_after: float | None) -> Self:
        """A submit's, a status read's or a cancel's answer, each of which may wrap the job itself."""
        job = cls.parse(data["job"])
        state = data.text("sume_status") or data["job"].text("status") or data.text("status")
        hints = [data.number("next_poll_after_seconds"), poll_after, data.number("recommended_poll_interval_seconds")]
        return replace(
            job,
            id=job.id or data.text("job_id"),
            state=STATES.get(state.lower()),
            poll_hint=next((hint for hint in hints if hint is not None), None),
            held_micros=data["usage"].dollars_as_micros("usd") or job.held_micros,
            limits=Limits.parse(data["generation_limits"]),
        )


@dataclass(frozen=True)
class Page:
    jobs: list[RemoteJob]
    next_cursor: str
    shows_keys: bool


@dataclass(frozen=True)
class Event:
    at: datetime
    type: str
    message: str


@dataclass(frozen=True)
class UploadTicket:
    url: str = field(repr=False)  # a secret
    headers: dict[str, str]
    public_url: str


@dataclass(frozen=True)
class Balance:
    micros: int
    used_this_month_micros: int | None = None


def _storable(value: Any, depth: int = 0) -> Any:
    """JSON that either database will take."""
    if isinstance(value, dict | list) and depth == DEEPEST_INPUT:
        return None
    if isinstance(value, dict):
        return {_storable(name): _storable(member, depth + 1) for name, member in value.items()}
    if isinstance(value, list):
        return [_storable(item, depth + 1) for item in value]
    if isinstance(value, str):
        return Wire({"value": value}).text("value")
    return Wire({"value": value}).number("value") if isinstance(value, float) else value


def bare_type(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()[:100]


def _type_by_extension(url: str) -> str:
    """Sume need not state a type, and a page cannot show a file without one."""
    return mimetypes.types_map.get("." + url.partition("?")[0].rpartition(".")[2].lower(), "")


def parse_artifacts(result: Wire) -> tuple[Artifact, ...] | None:
    """Outputs and posters. Other intermediate stages are dropped."""
    if (listed := result.items("artifacts")) is None:
        return None
    has_video = any(item.text("type") == "video" and not item.text("stage") for item in listed)
    return tuple(
        Artifact(
            id=(item.text("id") or item.text("url"))[-200:],
            url=item.text("url"),
            content_type=bare_type(item.text("content_type")) or _type_by_extension(item.text("url")),
            size=item.count("size_bytes"),
            sha256=item.text("checksum_sha256").lower()[:64],
            is_poster=item.text("stage") == "poster" or (has_video and item.text("type") == "image"),
        )
        for item in listed
        if item.text("url") and item.text("stage") in ("", "poster")
    )
