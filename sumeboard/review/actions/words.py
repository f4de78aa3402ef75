"""What people may write through a link."""

import unicodedata

from jobs.models import Asset
from sumeboard.accounts.models import User
from sumeboard.library.actions.comments import cleaned_comment
from sumeboard.library.models.comments import MAX_PER_ASSET
from sumeboard.review.models import Link, Remark
from sumeboard.web.problems import Conflict, Invalid


def one_line(field: str, text: str, longest: int) -> str:
    line = unicodedata.normalize("NFC", " ".join(text.split()))
    if not 0 < len(line) <= longest or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in line):
        raise Invalid({field: f"Give a {field} of 1 to {longest} ordinary characters."})
    return line


def add_remark(
    link: Link, asset: Asset, text: str, *, name: str, user: User | None = None, seconds: float | None = None
) -> Remark:
    """Call it with the link locked. Sending a thread's latest remark again, as after a lost answer, adds nothing."""
    text, thread = cleaned_comment(text), link.remarks.filter(asset=asset)
    latest = thread.last()
    if latest and (latest.name, latest.user, latest.text, latest.seconds) == (name, user, text, seconds):
        return latest
    if thread.count() >= MAX_PER_ASSET:
        raise Conflict(f"A result holds at most {MAX_PER_ASSET} comments.", code="too_many")
    return link.remarks.create(asset=asset, name=name, user=user, text=text, seconds=seconds)
