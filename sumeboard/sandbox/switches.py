"""The knobs that change how the sandbox behaves."""

from dataclasses import dataclass, fields

from sumeboard.sandbox.wire import Json

API_KEY = "sume_live_sandbox"


@dataclass(slots=True)
class Switches:
    running_limit: int = 10
    queued_limit: int = 50
    render_seconds: float | int | None = None  # for jobs submitted from now on; None lets each model take its own time
    capture_seconds: float | int = 0.5  # how long the charge trails completion
    poll_hint: float | int | None = 2
    list_allowed: bool = True
    remembers_keys: bool = True
    balance_usd_micros: int = 2_500_000_000  # live: it falls with each hold and rises with each refund
    api_key: str = API_KEY
    price_factor: float | int = 1
    posters: bool = True
    writes_per_minute: int = 1_200
    reads_per_minute: int = 48_000
    latency: float | int = 0  # seconds before each answer; only the server waits
    submit_latency: float | int = 0  # the same for submits alone, counted after the job exists
    small_media: bool = False

    def problems(self, changes: Json) -> dict[str, str]:
        types = {field.name: field.type for field in fields(self)}
        problems = {}
        for name, value in changes.items():
            if name not in types:
                problems[name] = "There is no such switch."
            elif not isinstance(value, types[name]):  # type: ignore[arg-type]
                problems[name] = f"Must be {getattr(types[name], '__name__', types[name])}."
            elif isinstance(value, int | float) and not 0 <= value < 1e15:
                problems[name] = "Must be a finite number, zero or more."
        return problems

    def update(self, changes: Json) -> None:
        for name, value in changes.items():
            setattr(self, name, value)

    def values(self) -> Json:
        return {field.name: getattr(self, field.name) for field in fields(self)}
