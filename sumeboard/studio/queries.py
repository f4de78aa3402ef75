"""Reads values from addresses, which anyone can edit."""

from uuid import UUID

from sumeboard.web.problems import NotFound


def whole_number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 19 else None


def public_id(text: str) -> UUID:
    try:
        return UUID(text)
    except ValueError:
        raise NotFound("There is no such item.") from None
