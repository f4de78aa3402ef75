"""Sume's failures, sorted by what the caller does next."""

from http import HTTPStatus

from jobs.sume.values import Limits
from jobs.sume.wire import Wire


class SumeError(Exception):
    def __init__(
        self, code: str, message: str, *, status: int = 0, retry_after: float | None = None, details: Wire | None = None
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.status = status
        self.retry_after = retry_after
        self.details = details or Wire(None)


class Refused(SumeError):
    """This request made nothing, and repeating it will not help."""

    @property
    def forbids_route(self) -> bool:
        """The API key is good, but not for this route."""
        return self.status == HTTPStatus.FORBIDDEN

    @property
    def too_late_to_cancel(self) -> bool:
        return self.code in TOO_LATE_TO_CANCEL


class Blocked(SumeError):
    """This request made nothing, and no other will until a person sees to the account."""

    @property
    def spends_key(self) -> bool:
        """Sume remembers this refusal under the idempotency key, even after a top-up."""
        return self.code in SPENDS_KEY


class TryLater(SumeError):
    """This request made nothing, and may be repeated under the same key."""

    @property
    def affects_all_jobs(self) -> bool:
        return self.code not in PARTICULAR_TO_A_JOB

    @property
    def affects_the_model(self) -> bool:
        return self.code == "provider_capacity_exceeded"

    @property
    def limits(self) -> Limits | None:
        return Limits.parse(self.details["generation_limits"])


class OutcomeUnknown(SumeError):
    """The request may have been carried out. After a submit, a paid job may exist."""


EMPTY_BALANCE = frozenset({"insufficient_funds", "insufficient_credits"})
SPEND_LIMIT = "api_key_spend_limit_exceeded"
SPENDS_KEY = EMPTY_BALANCE | {SPEND_LIMIT}
FULL_QUEUE = frozenset({"queue_full", "concurrency_limit_reached"})
UNKNOWN_JOB = frozenset({"not_found", "job_not_found"})
TOO_LATE_TO_CANCEL = frozenset({"job_generation_already_started", "job_not_cancelable"})
RETRYABLE_IF_SAID = frozenset({"provider_submission_failed", "media_read_unavailable"})
PARTICULAR_TO_A_JOB = RETRYABLE_IF_SAID | {"provider_capacity_exceeded"}

BY_CODE: dict[str, type[SumeError]] = {
    **dict.fromkeys([*SPENDS_KEY, "unauthorized", "session_not_accepted", "api_key_not_accepted"], Blocked),
    **dict.fromkeys([*FULL_QUEUE, "rate_limited", "provider_capacity_exceeded", "job_not_completed"], TryLater),
    **dict.fromkeys([*TOO_LATE_TO_CANCEL, "job_failed", "job_canceled", "asset_upload_incomplete"], Refused),
    **dict.fromkeys(["provider_not_configured", "asset_store_not_configured", "billing_in_dashboard"], Refused),
    **dict.fromkeys(["media_unreadable", "image_not_fetchable", "input_media_unreachable"], Refused),
    "input_media_too_large": Refused,
}


def classify(status: int, error: Wire, retry_after: float | None) -> SumeError:
    code = error.text("code")[:100] or f"http_{status}"
    if retry_after is None:
        retry_after = error.number("retry_after_seconds")
    kind = _kind(status, code, retryable=error.flag("retryable"))
    return kind(code, _message(status, error), status=status, retry_after=retry_after, details=error["details"])


def _kind(status: int, code: str, *, retryable: bool) -> type[SumeError]:
    # The code comes first: Sume sends "try later" as a 400, and plain refusals as a 502 or a 503.
    if code in RETRYABLE_IF_SAID:
        return TryLater if retryable else Refused
    if code in BY_CODE:
        return BY_CODE[code]
    match status:
        case HTTPStatus.UNAUTHORIZED:
            return Blocked
        case HTTPStatus.TOO_MANY_REQUESTS:
            return TryLater
        case HTTPStatus.REQUEST_TIMEOUT | HTTPStatus.CONFLICT:
            return OutcomeUnknown
    return Refused if 400 <= status < 500 else OutcomeUnknown


def _message(status: int, error: Wire) -> str:
    faults = [
        f"{fault.text('path') or 'request'}: {fault.text('message').rstrip('.')}."
        for fault in error["details"].items("errors") or []
    ]
    return " ".join([error.text("message") or f"Sume answered HTTP {status}.", *faults[:10]])
