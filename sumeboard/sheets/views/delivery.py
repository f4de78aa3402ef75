"""The page that delivers a batch's picks."""

from collections.abc import Sequence
from uuid import UUID

from django import forms
from django.contrib.auth.decorators import login_required
from django.forms import BoundField
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from jobs.models import Asset
from sumeboard.accounts.actor import Actor
from sumeboard.library.conversion import Format
from sumeboard.sheets import patterns
from sumeboard.sheets.actions import delivery
from sumeboard.sheets.actions.running import find_places
from sumeboard.sheets.contact_sheet import Viewing
from sumeboard.web.faults import faults_shown_on
from sumeboard.web.forms import Styled, cleaned

FORMATS = [("", "As made"), *((format.value, format.name) for format in Format)]
GAPS_SHOWN = 12
# A sheet can give each row a ratio of its own, and a query has room for only so many fields.
MOST_RATIOS = 40


class DeliveryForm(Styled, forms.Form):
    pattern = forms.CharField(label="File names", max_length=delivery.LONGEST_PATTERN)

    def __init__(self, data: QueryDict | None, ratios: Sequence[str]) -> None:
        super().__init__(data, initial={"pattern": delivery.usual_pattern(ratios)})
        self.ratios = ratios[:MOST_RATIOS]
        for ratio in self.ratios:
            self.fields[f"format-{ratio}"] = forms.ChoiceField(label="Format", required=False, choices=FORMATS)
            self.fields[f"size-{ratio}"] = forms.CharField(
                label="Pixels", required=False, widget=forms.TextInput({"placeholder": "As made"})
            )

    def by_ratio(self) -> list[tuple[str, BoundField, BoundField]]:
        return [(ratio, self[f"format-{ratio}"], self[f"size-{ratio}"]) for ratio in self.ratios]

    def wanted(self) -> delivery.Delivery:
        return delivery.Delivery(self.cleaned_data["pattern"], {ratio: self._rendition(ratio) for ratio in self.ratios})

    def _rendition(self, ratio: str) -> delivery.Rendition:
        format, size = self.cleaned_data[f"format-{ratio}"], self.cleaned_data[f"size-{ratio}"]
        return delivery.Rendition(Format(format) if format else None, delivery.read_size(size, field=f"size-{ratio}"))


@login_required
@never_cache
@require_GET
def page(request: HttpRequest, batch_id: UUID) -> HttpResponse:
    places = find_places(Actor.of(request), batch_id, cleaned(Viewing(request))["version"])
    form = DeliveryForm(request.GET if "pattern" in request.GET else None, places.ratios())
    if form.is_valid():
        with faults_shown_on(form):
            return delivery.deliver(places, form.wanted()).response(request)
    if example := next(places.in_rows(places.rows()[:1]), None):
        names = patterns.placeholders(patterns.words_of(example))
        form.fields["pattern"].help_text = f"They can use {names}, and one / to name a folder."
    gaps = delivery.gaps(places)
    context = {
        "batch": places.batch,
        "version": places.version,
        "form": form,
        "picks": places.verdicts()[Asset.Verdict.PICKED],
        "gaps": gaps[:GAPS_SHOWN],
        "more_gaps": len(gaps[GAPS_SHOWN:]),
    }
    return render(request, "sheets/running/deliver.html", context)
