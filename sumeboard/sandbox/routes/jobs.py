"""Reading, listing and canceling jobs."""

from collections.abc import Iterator
from contextlib import contextmanager

from sumeboard.sandbox import present
from sumeboard.sandbox.errors import Refusal
from sumeboard.sandbox.routes.call import Call
from sumeboard.sandbox.store import Job
from sumeboard.sandbox.wire import Response


@contextmanager
def _job(call: Call) -> Iterator[Job]:
    """A turn with the job that the path names. A completed job is drawn first, so its checksums are known."""
    drawn = False
    while True:
        with call.workspace.turn():
            found = call.workspace.store.job(call.id)
            if found is None:
                raise Refusal("job_not_found")
            if drawn or found.status != "completed":
                yield found
                return
        call.files.draw(found)
        drawn = True


def job(call: Call) -> Response:
    with _job(call) as job:
        return Response.data({"job": call.present.job(job)})


def status(call: Call) -> Response:
    with _job(call) as job:
        data = call.present.progress(job) | {
            "job_id": job.id,
            "status": present.STATES[job.status][0],
            "sume_status": job.status,
            "queue_position": None,
            "logs_available": False,
            "queue": {"state": "waiting" if job.status == "queued" else job.status, "position": None},
        }
    hint = data["next_poll_after_seconds"]
    return Response.data(data, headers={} if hint is None else {"x-sume-poll-after": str(hint)})


def result(call: Call) -> Response:
    with _job(call) as job:
        if error := present.error(job):
            raise Refusal("job_failed", error["message"])
        if job.status != "completed":
            code = "job_canceled" if job.status == "canceled" else "job_not_completed"
            raise Refusal(code, details={"status": job.status})
        shown = call.present.job(job)
    return Response.data(
        {"request_id": job.id, "job_id": job.id, "status": "COMPLETED", "result": shown["result"], "job": shown}
    )


def events(call: Call) -> Response:
    with _job(call) as job:
        history = present.events(job)[: _limit(call, most=1000)]
    return Response.data({"request_id": job.id, "job_id": job.id, "events": history})


def cancel(call: Call) -> Response:
    with _job(call) as job:
        details = {"status": job.status, "cancelable": False}
        if job.status == "processing":
            raise Refusal("job_generation_already_started", details=details | {"reason": "generation_started"})
        if job.status in ("completed", "failed"):
            raise Refusal("job_not_cancelable", details=details)
        repeated = job.status == "canceled"
        if not repeated:
            call.workspace.cancel(job)
        return Response.data(
            {
                "request_id": job.id,
                "job_id": job.id,
                "status": "CANCELED",
                "canceled": True,
                "idempotency_hit": repeated,
                **call.present.links(job),
                "cancellation": {"supported": True, "requested": True, "message": "Canceled before it started."},
                "job": call.present.job(job),
            }
        )


def page(call: Call) -> Response:
    query, store = call.request.query, call.workspace.store
    if not call.workspace.switches.list_allowed:
        raise Refusal("open_key_route_not_allowed")
    if unknown := query.keys() - {"limit", "status", "type", "starting_after"}:
        raise Refusal("unknown_parameter", f"Unknown query parameter: {', '.join(sorted(unknown))}.")
    if query.get("status", "queued") not in present.STATES:
        raise Refusal.invalid({"status": f"Must be one of {', '.join(present.STATES)}."})
    limit, after = _limit(call, most=100), query.get("starting_after")
    with call.workspace.turn():
        if after and not store.job(after):
            raise Refusal.invalid({"starting_after": "Not a cursor from this list."})
        jobs = store.page(limit + 1, query.get("status"), query.get("type"), after)
        rows = [call.present.job(job) for job in jobs[:limit]]
    return Response.data({"jobs": rows, **({"next_cursor": rows[-1]["id"]} if len(jobs) > limit else {})})


def _limit(call: Call, most: int) -> int:
    text = call.request.query.get("limit", "20")
    if not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= most):
        raise Refusal.invalid({"limit": f"Must be from 1 to {most}."})
    return int(text)
