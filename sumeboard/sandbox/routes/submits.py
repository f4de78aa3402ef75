"""The two routers, and what a key means the second time it is sent."""

import re

from sumeboard.sandbox import outputs, present
from sumeboard.sandbox.errors import Refusal, read_json
from sumeboard.sandbox.files import file_id
from sumeboard.sandbox.routes.call import Call
from sumeboard.sandbox.store import Job, Store
from sumeboard.sandbox.validation import validate
from sumeboard.sandbox.wire import Json, Response, cents, dollars, timestamp

KEY = re.compile(r"[\x20-\x7E]{1,255}")


def submit(call: Call) -> Response:
    with call.workspace.turn():
        job = _draft(call)
        if earlier := _earlier(call, job):
            return _replay(call, earlier, job)
        if code := call.workspace.obstacle(job):
            raise _bury(call, job, code)
        call.workspace.accept(job)
        answer = _answer(call, job, replayed=False)
    call.on_accept(job)
    return answer


def injected_refusal(call: Call, code: str) -> Refusal:
    """Refuse a submit with `code`, leaving behind what Sume would. It never disturbs an earlier use of the key."""
    with call.workspace.turn():
        job = _draft(call)
        earlier = _earlier(call, job)
        if code == "idempotency_conflict" and earlier:
            return _conflict(call, earlier)
        if Refusal(code).kind.key and not earlier:
            return _bury(call, job, code)
        return Refusal(code)


def _draft(call: Call) -> Job:
    key = call.request.headers.get("idempotency-key")
    if key is not None and not KEY.fullmatch(key):
        raise Refusal.invalid({"Idempotency-Key": "Must be 1 to 255 printable ASCII characters."})
    body = read_json(call.request)
    model = validate(call.id, body, hosted=lambda url: _hosted(call.workspace.store, url))
    return call.workspace.draft(model, key, call.request.body, body)


def _hosted(store: Store, url: str) -> bool:
    name = file_id(url)
    if name is None:
        return False
    if name.startswith("artf_"):
        return store.job(outputs.job_id(name)) is not None
    file = store.file(name)
    return bool(file and file.sha256)


def _earlier(call: Call, job: Job) -> Job | None:
    return call.workspace.store.job_for_key(job.key) if job.key and call.workspace.switches.remembers_keys else None


def _replay(call: Call, earlier: Job, again: Job) -> Response:
    # Sume does not say how it compares bodies, so take the strictest reading.
    if earlier.body != again.body:
        raise _conflict(call, earlier)
    if earlier.refusal:
        raise _refusal(call, earlier, earlier.refusal)
    return _answer(call, earlier, replayed=True)


def _conflict(call: Call, earlier: Job) -> Refusal:
    details = {"job_id": earlier.id, "job_type": earlier.type, "job_status": earlier.status}
    return Refusal("idempotency_conflict", details=details | call.present.links(earlier))


def _bury(call: Call, job: Job, code: str) -> Refusal:
    call.workspace.bury(job, Refusal(code))
    return _refusal(call, job, code)


def _refusal(call: Call, dead: Job, code: str) -> Refusal:
    workspace, price = call.workspace, dollars(dead.price)
    details = {"job": call.present.job(dead)}
    match code:
        case "insufficient_funds":
            available = dollars(workspace.switches.balance_usd_micros)
            return Refusal(code, details=details | {"required_usd": price, "available_usd": available})
        case "api_key_spend_limit_exceeded":
            spent = dollars(workspace.usage(workspace.now))
            midnight = timestamp((workspace.now // 86_400 + 1) * 86_400)
            cap = {"limit_usd": spent, "spend_usd": spent, "limit_reset": "daily", "resets_at": midnight}
            return Refusal(code, details=details | cap | {"requested_usd": price})
        case "queue_full":
            return Refusal(code, details=details | {"generation_limits": workspace.limits()})
    return Refusal(code, details=details)


def _answer(call: Call, job: Job, replayed: bool) -> Response:
    data: Json = call.present.progress(job) | {
        "idempotency_hit": replayed,
        "usage": {"credits": present.credits(job.price), "usd": dollars(cents(job.price) * 10_000, places=2)},
        "generation_limits": call.workspace.limits(),
        "sync": None,
    }
    if not replayed:
        data["job"]["usage_summary"] = None
    return Response.data(data, 200 if replayed else 202)
