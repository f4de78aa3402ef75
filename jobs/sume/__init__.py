"""The only code that knows Sume's wire format: httpx in, small typed values out."""

from jobs.sume.client import Sume
from jobs.sume.errors import Blocked, OutcomeUnknown, Refused, SumeError, TryLater
from jobs.sume.values import Artifact, Balance, Event, Limits, Page, RemoteJob, State

__all__ = [
    "Artifact",
    "Balance",
    "Blocked",
    "Event",
    "Limits",
    "OutcomeUnknown",
    "Page",
    "Refused",
    "RemoteJob",
    "State",
    "Sume",
    "SumeError",
    "TryLater",
]
