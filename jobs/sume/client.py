"""Sume's REST API. It never retries: what may be repeated is for the caller to decide."""

import copy
import hashlib
import json
import logging
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self
from urllib.parse import quote

import httpx

from jobs.sume.errors import OutcomeUnknown, Refused, SumeError, TryLater, classify
from jobs.sume.values import Balance, Event, Page, RemoteJob, State, UploadTicket, parse_artifacts
from jobs.sume.wire import Wire

logger = logging.getLogger("jobs.sume")

REQUEST_SECONDS = 25
CONNECT_SECONDS = 5
PAGE_SIZE = 100
LONGEST_REST_SECONDS = 3600
NEVER_OPENED = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)


@dataclass
class Rest:
    """The Unix times until which Sume has asked for no more reads, and no more writes."""

    reads: float = 0
    writes: float = 0


class Sume:
    def __init__(self, base_url: str, api_key: str, http: httpx.Client) -> None:
        self.base_url = base_url
        self.rest = Rest()
        self._api_key = api_key
        self._http = http
        self._deadline: float | None = None

    @property
    def identity(self) -> str:
        """Tells one key and host from another without revealing the key."""
        return hashlib.sha256(f"{self.base_url} {self._api_key}".encode()).hexdigest()[:16]

    def within(self, seconds: float) -> Self:
        """This client, with `seconds` from now for all that it is asked to do."""
        bounded = copy.copy(self)
        bounded._deadline = time.time() + seconds
        return bounded

    def catalog(self) -> list[Mapping[str, Any]]:
        data, _ = self._request("GET", "/open/catalog", signed=False)
        if not (models := data.items("models")):
            raise _unexpected("The catalogue lists no models.")
        return [model.raw for model in models]

    def estimate(self, model: str, inputs: Mapping[str, Any]) -> int | None:
        """The price in micro-dollars, or None if Sume priced something cheaper than what was asked."""
        data, _ = self._request("POST", "/open/estimate", body=encode({"model": model, "input": inputs}))
        asked, billed = Wire(dict(inputs)), data["billing"]
        seconds, resolution = billed.number("duration_seconds"), billed.text("resolution").lower()
        if seconds is not None and seconds < (asked.number("duration") or 0):
            return None
        if resolution and asked.text("resolution").lower() not in ("", resolution):
            return None
        return data.count("usd_micros") or None

    def submit(self, router: str, body: bytes, key: str) -> RemoteJob:
        """The one call that spends money."""
        try:
            return self._envelope("POST", f"/{router}-router/generate", body=body, headers={"Idempotency-Key": key})
        except OutcomeUnknown as error:
            if error.code == "idempotency_conflict" and (earlier := error.details.text("job_id")):
                return RemoteJob(earlier)
            raise

    def status(self, job_id: str) -> RemoteJob:
        return self._envelope("GET", _job_path(job_id, "/status"))

    def job(self, job_id: str) -> RemoteJob:
        return self._envelope("GET", _job_path(job_id))

    def result(self, job: RemoteJob) -> RemoteJob:
        data, _ = self._request("GET", _job_path(job.id, "/result"))
        return replace(job, artifacts=parse_artifacts(data["result"]))

    def follow(self, job_id: str, *, by_status: bool = True) -> RemoteJob:
        """The job's state and, if it has ended, its files or its reason, in as few reads as Sume allows."""
        job = self.status(job_id) if by_status else self.job(job_id)
        lacks_reason = job.state is State.FAILED and not job.failure
        if by_status and (lacks_reason or _lacks_files(job)):
            job = replace(self.job(job_id), state=job.state)
        return self.result(job) if _lacks_files(job) else job

    def events(self, job_id: str) -> list[Event]:
        data, _ = self._request("GET", _job_path(job_id, "/events"), params={"limit": PAGE_SIZE})
        return [
            Event(at, event.text("type"), event.text("message"))
            for event in data.items("events") or []
            if (at := event.moment("created_at"))
        ]

    def jobs(self, *, state: State | None = None, after: str = "", limit: int = PAGE_SIZE) -> Page:
        """The workspace's jobs, newest first."""
        wanted = {"limit": limit, "status": state, "starting_after": after}
        data, _ = self._request("GET", "/jobs", params={name: str(value) for name, value in wanted.items() if value})
        rows = data.items("jobs")
        if rows is None or not all(row.text("id") for row in rows):
            raise _unexpected("The job list is unreadable.")
        shows_keys = not rows or any("idempotency_key" in row.raw for row in rows)
        return Page([RemoteJob.parse(row) for row in rows], data.text("next_cursor"), shows_keys)

    def cancel(self, job_id: str) -> RemoteJob:
        return self._envelope("POST", _job_path(job_id, "/cancel"))

    def upload_ticket(self, content_type: str, size: int, filename: str) -> UploadTicket:
        wanted = {"content_type": content_type, "size_bytes": size, "filename": filename}
        data, _ = self._request("POST", "/files/generate-upload-url", body=encode(wanted))
        if not (data.text("upload_url") and data.text("public_url")):
            raise _unexpected("The answer has no upload address.")
        signed = {name.lower(): str(value) for name, value in data["upload_headers"].raw.items()}
        headers = {"content-type": content_type, "content-length": str(size)} | signed
        return UploadTicket(data.text("upload_url"), headers, data.text("public_url"))

    def balance(self) -> Balance | None:
        """None if this key may not read it."""
        for path in ("/open/balance", "/balance"):
            with suppress(Refused):
                data, _ = self._request("GET", path)
                forms = [
                    data.count("balance_usd_micros"),
                    data.dollars_as_micros("balance"),
                    data["balance"].dollars_as_micros("available_usd"),
                ]
                if (micros := next((form for form in forms if form is not None), None)) is not None:
                    return Balance(micros, data.count("usage_this_month_usd_micros"))
        return None

    def _envelope(self, method: str, path: str, **options: Any) -> RemoteJob:
        data, headers = self._request(method, path, **options)
        job = RemoteJob.parse_envelope(data, headers.number("x-sume-poll-after"))
        if not job.id:
            raise _unexpected("The answer names no job.")
        if not job.state:
            logger.warning("Unexpected answer from Sume: %s is in an unknown state.", job.id)
        return job

    def _request(
        self,
        method: str,
        path: str,
        *,
        body: bytes | None = None,
        params: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
        signed: bool = True,
    ) -> tuple[Wire, Wire]:
        sent_headers = dict(headers or {})
        if signed:
            sent_headers["Authorization"] = f"Bearer {self._api_key}"
        if body is not None:
            sent_headers["Content-Type"] = "application/json"
        url = f"{self.base_url}/v1{path}"
        response, content = self._exchange(method, url, content=body, params=params, headers=sent_headers)

        # Sume's words are shown and stored, so an echo of the key must not survive.
        answer = Wire.decode(content.replace(self._api_key.encode(), b"[API key]"))
        got_headers = Wire(dict(response.headers))
        error = None
        if not response.is_success:
            error = classify(response.status_code, answer["error"], got_headers.number("retry-after"))
        if signed:
            self._note_rate_limit(method, got_headers, error)
        if error:
            raise error
        if not answer:
            raise _unexpected("The answer is not JSON.")
        return answer["data"] or answer, got_headers

    def _exchange(self, method: str, url: str, **options: Any) -> tuple[httpx.Response, bytes]:
        deadline = self._deadline or time.time() + REQUEST_SECONDS
        # A process that was frozen must not send what others have since given up on.
        if (seconds := deadline - time.time()) <= 0:
            raise TryLater("unreachable", "There was no time left to ask Sume.")
        timeout = httpx.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS))
        try:
            with self._http.stream(method, url, timeout=timeout, **options) as response:
                content = bytearray()
                for chunk in response.iter_bytes():
                    content += chunk
                    if time.time() > deadline:
                        raise httpx.ReadTimeout("The answer trickled in too slowly.")
                return response, bytes(content)
        except NEVER_OPENED:
            raise TryLater("unreachable", "Sume could not be reached.") from None
        except httpx.TimeoutException:
            raise OutcomeUnknown("timeout", "Sume did not answer in time.") from None
        except httpx.HTTPError:
            raise OutcomeUnknown("connection_lost", "The connection to Sume broke.") from None

    def _note_rate_limit(self, method: str, headers: Wire, error: SumeError | None) -> None:
        seconds = 0.0
        if headers.number("ratelimit-remaining") == 0:
            seconds = headers.number("ratelimit-reset") or 0
        # A submit's other delays concern sending alone, and the caller sees to those.
        if error and (error.code == "rate_limited" or (method == "GET" and error.status in (429, 503))):
            seconds = error.retry_after or seconds
        if seconds > 0:
            until = time.time() + min(seconds, LONGEST_REST_SECONDS)
            if method == "GET":
                self.rest.reads = max(self.rest.reads, until)
            else:
                self.rest.writes = max(self.rest.writes, until)


def encode(body: Mapping[str, Any]) -> bytes:
    return json.dumps(body, ensure_ascii=False, separators=(",", ":")).encode()


def submit_body(model: str, inputs: Mapping[str, Any], webhook_url: str) -> bytes:
    return encode({"model": model, **inputs} | ({"webhook_url": webhook_url} if webhook_url else {}))


def _job_path(job_id: str, view: str = "") -> str:
    # Built here, so that the key never goes to a host that an answer names.
    return f"/jobs/{quote(job_id, safe='')}{view}"


def _lacks_files(job: RemoteJob) -> bool:
    return job.state is State.COMPLETED and job.artifacts is None


def _unexpected(what: str) -> OutcomeUnknown:
    logger.warning("Unexpected answer from Sume: %s", what)
    return OutcomeUnknown("unreadable_answer", f"Sume's answer was not understood. {what}")
