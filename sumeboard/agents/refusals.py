"""A refusal as agents get it: the JSON API's shape, plus what a tool error has no status line to say."""

from typing import Literal, Self

from pydantic import BaseModel, Field

from jobs.actions.wait import Interrupted
from sumeboard.accounts.rate_limit import RateLimited
from sumeboard.web.problems import Problem


class Error(BaseModel):
    code: str
    message: str
    fields: dict[str, str] | None = None
    http_status: int
    retryable: bool = Field(description="Whether the same call, with the same key, may work later.")
    next_action: Literal["poll_status"] | None = None

    @classmethod
    def of(cls, problem: Problem) -> Self:
        return cls(
            code=problem.code,
            message=problem.message,
            fields=problem.fields or None,
            http_status=problem.status,
            retryable=problem.status >= 500 or isinstance(problem, RateLimited),
            next_action="poll_status" if isinstance(problem, Interrupted) else None,
        )


def as_json(problem: Problem) -> str:
    return f'{{"error":{Error.of(problem).model_dump_json(exclude_none=True)}}}'
