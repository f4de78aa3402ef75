"""Why an action said no. Pages, admin, the API and commands each present these in their own way."""

from collections.abc import Mapping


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
