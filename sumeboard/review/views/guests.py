"""The client's page. Its forms work without JavaScript too."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from operator import attrgetter
from typing import NamedTuple
from uuid import UUID

from allauth.core import ratelimit
from django.db.models import prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.middleware import HtmxDetails

from jobs import wording
from sumeboard.library.models import Comment
from sumeboard.library.views.parts import selected
from sumeboard.review.actions import guests
from sumeboard.review.actions.guests import Guest
from sumeboard.review.models import Link, Remark
from sumeboard.review.progress import Progress, Result
from sumeboard.review.views.entrance import TooFast, for_guests, guest_page, public, recognise, remember
from sumeboard.review.views.faults import in_words
from sumeboard.web.problems import Invalid, Problem


class Card(NamedTuple):
    """A result, and as much of what is known about it as the link gives."""

    result: Result
    remarks: Sequence[Remark]
    earlier_remarks: Sequence[Remark]
    prompt: str
    cost: str
    comments: Sequence[Comment]


@public
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest, secret: str) -> HttpResponse:
    link = guests.open_link(secret)
    if request.method == "POST":
        return _unlock(request, link)
    if not (guest := recognise(request, link)):
        return guest_page(request, "locked.html", {})
    progress = Progress(link)
    shown = progress.page(request.GET.get("page"))
    context = {
        "guest": guest,
        "link": link,
        "progress": progress,
        "page": shown,
        "cards": _cards(link, list(shown)),
        "first_undecided": next((result for result in shown if not result.decision), None),
    }
    return guest_page(request, "page.html", context)


@for_guests
@require_POST
def introduce(request: HttpRequest, guest: Guest) -> HttpResponse:
    return remember(redirect(_back(request, guest)), guests.introduce(guest.link, request.POST.get("name", "")))


@for_guests
@require_POST
def answer(request: HttpRequest, guest: Guest, asset_id: UUID) -> HttpResponse:
    text, seconds = request.POST.get("text", ""), _seconds(request.POST.get("seconds", ""))
    match request.POST.get("answer"):
        case "approve" | "changes" as choice:
            guests.decide(guest, asset_id, approved=choice == "approve", text=text, seconds=seconds)
        case _:
            guests.comment(guest, asset_id, text, seconds)
    return _redrawn(request, guest, {asset_id}, anchor=f"#result-{asset_id}")


@for_guests
@require_POST
def approve_rest(request: HttpRequest, guest: Guest) -> HttpResponse:
    return _redrawn(request, guest, set(guests.approve_rest(guest, set(selected(request.POST)))))


@for_guests
@require_POST
def finish(request: HttpRequest, guest: Guest) -> HttpResponse:
    context = {"guest": guest, "link": guest.link, "progress": guests.finish(guest)}
    return guest_page(request, "thanks.html" if HtmxDetails(request) else "finished.html", context)


def _unlock(request: HttpRequest, link: Link) -> HttpResponse:
    try:
        if not ratelimit.consume(request, action="review_passphrase", key=link.secret):
            raise TooFast("Too many tries. Wait a few minutes, then try again.")
        guests.check_passphrase(link, request.POST.get("passphrase", ""))
    except Problem as problem:
        return guest_page(request, "locked.html", {"fault": in_words(problem)}, problem.status)
    return remember(redirect(link.guest_path), recognise(request, link) or Guest(link))


def _seconds(text: str) -> float | None:
    try:
        return float(text) if text else None
    except ValueError:
        raise Invalid({"seconds": "That is not a moment in this clip."}) from None


def _back(request: HttpRequest, guest: Guest) -> str:
    number = request.GET.get("page", "")
    return guest.link.guest_path + (f"?page={number}" if number.isdecimal() else "")


def _redrawn(request: HttpRequest, guest: Guest, changed: Collection[UUID], anchor: str = "") -> HttpResponse:
    if not HtmxDetails(request):
        return redirect(_back(request, guest) + anchor)
    progress = Progress(guest.link)
    cards = _cards(guest.link, [result for result in progress.results if result.asset.uuid in changed])
    return render(request, "review/guest/changes.html", {"link": guest.link, "progress": progress, "cards": cards})


def _cards(link: Link, results: Sequence[Result]) -> list[Card]:
    assets = [result.asset for result in results]
    said = defaultdict[int, list[Remark]](list)
    for remark in link.remarks.filter(asset__in=[pk for one in results for pk in (one.asset.pk, *one.other_takes)]):
        said[remark.asset_id].append(remark)
    if link.shows_prompts or link.shows_costs:
        prefetch_related_objects(assets, "job")
    if link.shows_comments:
        prefetch_related_objects(assets, "comments__user")
    return [
        Card(
            result,
            remarks=said[asset.pk],
            earlier_remarks=sorted((one for pk in result.other_takes for one in said[pk]), key=attrgetter("pk")),
            prompt=asset.job.prompt if link.shows_prompts and asset.job else "",
            cost=wording.cost(asset.job) if link.shows_costs and asset.job else "",
            comments=list(asset.comments.all()) if link.shows_comments else [],
        )
        for result, asset in zip(results, assets, strict=True)
    ]
