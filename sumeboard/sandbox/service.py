"""The sandbox itself: one `handle` that the server and the in-process transport both call."""

import time
import uuid
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import httpx

from sumeboard.sandbox import faults, gate, routes
from sumeboard.sandbox.errors import KINDS, Refusal, read_json
from sumeboard.sandbox.files import Files
from sumeboard.sandbox.routes.call import Call
from sumeboard.sandbox.routes.submits import injected_refusal
from sumeboard.sandbox.store import Job
from sumeboard.sandbox.transport import Transport
from sumeboard.sandbox.wire import Request, Response, cents
from sumeboard.sandbox.workspace import Workspace


@dataclass(frozen=True)
class Charge:
    """A job that the sandbox accepted, and so held money for."""

    id: str
    key: str | None
    body: bytes
    prompt: str
    status: str
    captured_cents: int  # 0 unless it completed
    created_at: float
    started_at: float | None
    ended_at: float | None

    @classmethod
    def of(cls, job: Job) -> "Charge":
        captured = cents(job.price) if job.status == "completed" else 0
        times = job.created_at, job.started_at, job.ended_at
        return cls(job.id, job.key, job.body, job.prompt, job.status, captured, *times)


class Sandbox:
    """Thread-safe, and with no threads of its own. Without a folder it lives in memory."""

    # The lambda looks `time.time` up on each call, so a test may patch it.
    def __init__(self, folder: Path | None = None, clock: Callable[[], float] = lambda: time.time()) -> None:
        if folder:
            (folder / "files").mkdir(parents=True, exist_ok=True)
        self._workspace = Workspace(folder, clock)
        self._faults = faults.Faults()
        self._rate_limit = gate.RateLimit()
        self.files = Files(self._workspace, folder / "files" if folder else None)
        self.switches = self._workspace.switches
        self.calls: Counter[str] = Counter()
        self.on_accept: Callable[[Job], object] = lambda job: None

    def transport(self) -> httpx.BaseTransport:
        return Transport(self.handle)

    def charges(self) -> list[Charge]:
        """Oldest first. Dead records of refused submits are left out."""
        with self._workspace.turn():
            return [Charge.of(job) for job in self._workspace.store.accepted()]

    def inject(self, route: str, fault: str, *, times: int = 1, after: bool = False) -> None:
        """Spoil the route's next requests. With `after`, the work is done and only the answer is replaced."""
        if route not in routes.NAMES:
            raise ValueError(f"route must be one of {', '.join(routes.NAMES)}.")
        if fault not in faults.NAMES:
            raise ValueError(f"fault must be one of Sume's error codes, or {', '.join(faults.BROKEN_ANSWERS)}.")
        if type(times) is not int or times < 1:
            raise ValueError("times must be a positive integer.")
        with self._workspace.turn():
            self._faults.add(route, faults.Fault(fault, times, after))

    def clear_faults(self) -> None:
        with self._workspace.turn():
            self._faults.clear()

    def handle(self, request: Request) -> Response:
        request_id = f"req_{uuid.uuid4().hex}"
        if request.path.startswith("/sandbox/"):
            try:
                return self._control(request)
            except Refusal as refusal:
                return refusal.response(request_id)

        route, path_id = routes.resolve(request)
        call = Call(request, path_id, self._workspace, self.files, self.on_accept)
        headers: dict[str, str] = {}
        throttled = None
        with self._workspace.turn():
            fault = self._faults.take(route.name)
            if fault and fault.name == "unreachable" and not fault.after:
                return Response(mishap="unreachable")
            self.calls[route.name] += 1
            if request.path.startswith("/v1/"):
                headers, throttled = self._rate_limit.spend(request, self.switches, self._workspace.now)

        try:
            response = self._suffer(fault, route, call, throttled) if fault else self._serve(route, call, throttled)
        except Refusal as refusal:
            response = route.refuse(refusal, request, request_id)
        if fault:
            response = fault.spoil(response)
        response.headers |= headers | {"x-sume-request-id": request_id}
        response.delay = self.switches.latency + (self.switches.submit_latency if route.name == "submit" else 0)
        return response

    def _serve(self, route: routes.Route, call: Call, throttled: Refusal | None) -> Response:
        if route.keyed:
            gate.authenticate(call.request, self.switches)
        if throttled:
            raise throttled
        return route.view(call)

    def _suffer(self, fault: faults.Fault, route: routes.Route, call: Call, throttled: Refusal | None) -> Response:
        """Do as much honest work as the fault allows. Error codes are raised here; the rest spoil the answer later."""
        if fault.name not in KINDS:
            working = fault.needs_answer(call.request.method)
            return self._serve(route, call, throttled) if working else Response.data({})
        refusal = Refusal(fault.name)
        with suppress(Refusal):
            if fault.after:
                self._serve(route, call, throttled)
            elif route.name == "submit":
                refusal = injected_refusal(call, fault.name)
        raise refusal

    def _control(self, request: Request) -> Response:
        """This class's own methods, for a test in another process."""
        match request.method, request.path.removeprefix("/sandbox/"):
            case "GET", "charges":
                rows = [vars(charge) | {"body": charge.body.decode(errors="replace")} for charge in self.charges()]
                return Response.json(rows)
            case "GET", "calls":
                with self._workspace.turn():
                    return Response.json(self.calls)
            case "GET" | "POST", "switches":
                changes = read_json(request) if request.method == "POST" else {}
                if problems := self.switches.problems(changes):
                    raise Refusal.invalid(problems)
                with self._workspace.turn():
                    self.switches.update(changes)
                    return Response.json(self.switches.values())
            case "POST", "faults":
                try:
                    self.inject(**read_json(request))
                except (TypeError, ValueError) as error:
                    raise Refusal("invalid_request", str(error)) from None
                return Response.json({})
            case "DELETE", "faults":
                self.clear_faults()
                return Response.json({})
        raise Refusal("not_found")
