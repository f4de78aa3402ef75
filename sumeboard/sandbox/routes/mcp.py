"""Sume's hosted MCP server, with its one tool that waits. The names of its arguments and results are our invention."""

import json
from contextlib import suppress
from dataclasses import replace

from sumeboard.sandbox.errors import Refusal, read_json
from sumeboard.sandbox.routes.call import Call
from sumeboard.sandbox.wire import Hold, Json, Request, Response

PROTOCOL_VERSION = "2025-06-18"
METHOD_NOT_FOUND = -32601
MOST_IDS = 20
USUAL_SECONDS, LONGEST_SECONDS = 50, 55
REFUSED_AT_THE_GATE = (401, 403, 429)

JOBS_WAIT: Json = {
    "name": "jobs_wait",
    "description": "Wait until the jobs have ended. Running out of time is a normal result.",
    "inputSchema": {
        "type": "object",
        "properties": {
            "job_id": {"type": "string"},
            "job_ids": {"type": "array", "items": {"type": "string"}, "minItems": 1, "maxItems": MOST_IDS},
            "wait_for": {"type": "string", "enum": ["all", "any"], "default": "all"},
            "timeout_seconds": {"type": "integer", "minimum": 0, "maximum": LONGEST_SECONDS, "default": USUAL_SECONDS},
        },
    },
}


def calls_jobs_wait(request: Request) -> bool:
    with suppress(Refusal):
        match read_json(request):
            case {"method": "tools/call", "params": {"name": "jobs_wait"}}:
                return True
    return False


def session(call: Call) -> Response:
    """Every message but a call of the tool."""
    message = read_json(call.request)
    if "id" not in message:
        return Response(202)
    match message.get("method"):
        case "initialize":
            server = {"serverInfo": {"name": "sandbox", "version": "1"}, "capabilities": {"tools": {}}}
            return _reply(call.request, result={"protocolVersion": PROTOCOL_VERSION, **server})
        case "tools/list":
            return _reply(call.request, result={"tools": [JOBS_WAIT]})
    return _reply(call.request, error={"code": METHOD_NOT_FOUND, "message": "There is no such method or tool."})


def jobs_wait(call: Call) -> Response:
    ids, wait_for, seconds = _arguments(read_json(call.request)["params"].get("arguments"))

    def outcome() -> Json:
        with call.workspace.turn():
            jobs = [job for job_id in ids if (job := call.workspace.store.job(job_id))]
        if len(jobs) < len(ids):
            raise Refusal("job_not_found")
        rows = [{"job_id": job.id, "status": job.status, "terminal": job.ended_at is not None} for job in jobs]
        is_over = (any if wait_for == "any" else all)(row["terminal"] for row in rows)
        return {"object": "job_wait", "timed_out": not is_over, "jobs": rows}

    hold = Hold(seconds, lambda: not outcome()["timed_out"], lambda: _tool_result(call.request, outcome()).body)
    return replace(_tool_result(call.request, outcome()), hold=hold)


def tool_error(refusal: Refusal, request: Request, request_id: str) -> Response:
    if refusal.kind.status in REFUSED_AT_THE_GATE:
        return refusal.response(request_id)
    error = refusal.describe() | {"http_status": refusal.kind.status, "request_id": request_id}
    return _tool_result(request, {"error": error})


def _arguments(given: object) -> tuple[list[str], str, int]:
    arguments = given if isinstance(given, dict) else {}
    ids = arguments.get("job_ids", [arguments.get("job_id")])
    wait_for, seconds = arguments.get("wait_for", "all"), arguments.get("timeout_seconds", USUAL_SECONDS)
    if not (isinstance(ids, list) and 1 <= len(ids) <= MOST_IDS and all(isinstance(id_, str) for id_ in ids)):
        raise Refusal.invalid({"job_ids": f"Must list 1 to {MOST_IDS} job ids."})
    if wait_for not in ("all", "any"):
        raise Refusal.invalid({"wait_for": "Must be all or any."})
    if type(seconds) is not int or not 0 <= seconds <= LONGEST_SECONDS:
        raise Refusal.invalid({"timeout_seconds": f"Must be from 0 to {LONGEST_SECONDS}."})
    return ids, wait_for, seconds


def _tool_result(request: Request, content: Json) -> Response:
    text = {"type": "text", "text": json.dumps(content)}
    return _reply(request, result={"content": [text], "structuredContent": content, "isError": "error" in content})


def _reply(request: Request, **outcome: Json) -> Response:
    return Response.json({"jsonrpc": "2.0", "id": read_json(request).get("id"), **outcome})
