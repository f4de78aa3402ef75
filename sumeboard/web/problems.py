"""Why an action said no. Pages, admin, the API and commands each present these in their own way."""

import sqlite3
from collections.abc import Mapping

from django.db import InterfaceError, OperationalError


class Problem(Exception):
    """An action refused, and changed nothing that the message does not mention."""

    status = 400
    code = "bad_request"

    def __init__(self, message: str, *, code: str | None = None, fields: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.code = code or self.code
        self.fields = dict(fields or {})


class Forbidden(Problem):
    status = 403
    code = "forbidden"


class NotFound(Problem):
    """Also the answer for what exists but is not the actor's to see."""

    status = 404
    code = "not_found"


class Conflict(Problem):
    status = 409
    code = "conflict"


class Invalid(Problem):
    status = 422
    code = "invalid_input"

    def __init__(self, fields: Mapping[str, str]) -> None:
        super().__init__(" ".join(f"{name}: {fault}" for name, fault in fields.items()), fields=fields)


class Unavailable(Problem):
    status = 503
    code = "unavailable"


class Fault(Problem):
    """What a script or an agent is told of an exception that nobody expected."""

    status = 500
    code = "internal_error"

    def __init__(self) -> None:
        super().__init__("Sumeboard failed. It is safe to make the same call again, with the same key.")


class DatabaseUnavailable(Unavailable):
    """It does not say that nothing was stored: a connection can be lost after its commit."""

    code = "database_unavailable"
    retry_after = 5

    def __init__(self) -> None:
        super().__init__(
            "The database is busy or cannot be reached, so this did not finish. "
            "Send it again in a few seconds, with the same key if it has one. Nothing is charged twice."
        )


def fault_of(exception: BaseException | None) -> Problem:
    """What to say of an exception that is no refusal."""
    # SQLite also calls a faulty query operational, and waiting does not mend that.
    match exception:
        case OperationalError(__cause__=sqlite3.Error(sqlite_errorcode=sqlite3.SQLITE_ERROR)):
            return Fault()
        case OperationalError() | InterfaceError():
            return DatabaseUnavailable()
    return Fault()
