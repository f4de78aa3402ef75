"""How long a request that carries files may be, on a page or in the API."""

from django.http import HttpRequest

from sumeboard.library import intake
from sumeboard.library.actions.uploads import FileTooLarge

# The largest file, and the form around it.
MOST_REQUEST_BYTES = intake.MOST_BYTES + 100_000


def check_length(request: HttpRequest) -> None:
    """Call it before anything reads the body, which Django would write to disk however long it is."""
    length = str(request.META.get("CONTENT_LENGTH", ""))
    if length.isdecimal() and int(length) > MOST_REQUEST_BYTES:
        raise FileTooLarge(f"That is too much at once. Send up to {intake.MOST_BYTES // 1_000_000} MB at a time.")
