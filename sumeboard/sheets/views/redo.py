"""The question that Retry failed and Redo rejected ask."""

from uuid import UUID

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from jobs.actions.catalogue import offered_models
from sumeboard.accounts.actor import Actor
from sumeboard.sheets import patterns
from sumeboard.sheets.actions import redo
from sumeboard.sheets.actions.items import Payment
from sumeboard.sheets.actions.running import find_places
from sumeboard.sheets.places import Places
from sumeboard.sheets.views.batches import batch_url
from sumeboard.shell.paying import UNKNOWN, PayingForm
from sumeboard.web.forms import cleaned
from sumeboard.web.problems import Invalid
from sumeboard.web.replies import done, overlay


class Scope(forms.Form):
    cause = forms.CharField(required=False, max_length=100, widget=forms.HiddenInput)


class RedoForm(Scope, PayingForm):
    prompt = forms.CharField(
        label="New prompt",
        required=False,
        max_length=20_000,
        widget=forms.Textarea({"rows": 3, "placeholder": "Leave empty to keep each prompt"}),
    )
    model = forms.CharField(required=False, max_length=200, widget=forms.Select)
    shown = forms.CharField(required=False, max_length=64)


@login_required
@never_cache
@require_http_methods(["GET", "POST"])
def ask(request: HttpRequest, batch_id: UUID, which: redo.Which) -> HttpResponse:
    """A post with no agreed price only asks for one."""
    actor, is_post = Actor.of(request), request.method == "POST"
    given = cleaned(form := RedoForm(request.POST)) if is_post else cleaned(Scope(request.GET))
    wanted = redo.Redo(which, given["cause"], given.get("prompt", ""), given.get("model", ""))
    if not given.get("agreed"):
        return _question(request, find_places(actor, batch_id), wanted, form if is_post else RedoForm(initial=given))
    payment = Payment(form.idempotency_key(), form.max_micros, form.consent)
    created = redo.run(actor, batch_id, wanted, payment, shown=given["shown"])
    count = created.jobs.count()
    said = "That was already started." if created.repeated else f"Running {count:,} cell{pluralize(count)} again."
    return done(request, said, then=batch_url(batch_id), level="success")


def _question(request: HttpRequest, places: Places, wanted: redo.Redo, form: RedoForm) -> HttpResponse:
    context: dict[str, object] = {"form": form, "batch": places.batch, "back": batch_url(places.batch.uuid)}
    context["verb"] = "Retry" if wanted.which is redo.Which.FAILED else "Redo"
    try:
        offer = redo.offer(Actor.of(request), places, wanted)
        context |= {"offer": offer, "price": UNKNOWN if offer.micros is None else offer.micros}
    except Invalid as refusal:
        context["fault"] = refusal.message

    jobs = wanted.jobs(places)
    kinds = set(jobs.values_list("kind", flat=True).distinct())
    models = [(model.pk, model.name) for model in offered_models() if model.router in kinds]
    form.fields["model"].widget.choices = [("", "The same model"), *models]
    if example := next(places.in_rows(places.rows(jobs)[:1]), None):
        names = patterns.placeholders(redo.prompt_words(example))
        form.fields["prompt"].help_text = f"It can use {names}. {{prompt}} is the cell’s last prompt."
    return overlay(request, "sheets/running/redo.html", context | {"which": wanted.which})
