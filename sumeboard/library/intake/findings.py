from dataclasses import dataclass


@dataclass(frozen=True)
class Findings:
    """What a file turned out to be."""

    content_type: str
    width: int | None = None
    height: int | None = None
    seconds: float | None = None
    thumbnail: bytes | None = None


class Unusable(Exception):
    """The message continues a sentence that starts with the file's name."""


class TooLarge(Unusable):
    pass


class Broken(Unusable):
    def __init__(self) -> None:
        super().__init__("is damaged or incomplete. Export or copy it again.")
