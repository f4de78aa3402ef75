from dataclasses import dataclass

from jobs.models import Job


@dataclass(frozen=True)
class Answer:
    """The job as it now stands, and what to tell the person who asked."""

    job: Job
    message: str
