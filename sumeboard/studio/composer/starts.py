"""Drafts that start from something: a job, a result or a preset."""

from collections.abc import Mapping
from math import log
from typing import Any

from jobs.actions.references import fault_in
from jobs.inputs import flatten
from jobs.models import Asset, Job
from jobs.sume.catalog import Field, ModelSpec
from sumeboard.library.models import Preset
from sumeboard.studio.composer.fitting import GENERAL_PURPOSE, room_in
from sumeboard.studio.composer.form import OPTION, Composer, Draft
from sumeboard.studio.composer.offer import Offer
from sumeboard.studio.composer.options import as_list, takes_prompt
from sumeboard.web.problems import Conflict, Invalid

# The fields that can take a file for each purpose, by the kind of file.
PLACES: dict[str, Mapping[str, tuple[str, ...]]] = {
    "edit": {"image": ("image_urls",), "video": ("video_url",)},
    "animate": {"image": ("image_url",)},
    "reference": GENERAL_PURPOSE,
}


def from_job(job: Job) -> Draft:
    return _draft(job.model_id, job.input) | {"kind": job.kind, "prompt": job.prompt}


def from_preset(preset: Preset, current: Draft) -> Draft:
    kept = {name: current[name] for name in ("prompt", "takes") if name in current}
    return _draft(preset.model_id, preset.input) | kept | {"kind": preset.model.router, "style": preset.style}


def from_result(asset: Asset, purpose: str, offer: Offer, current: Draft) -> Draft:
    if purpose == "reuse":
        if not asset.job:
            raise Conflict("An upload has no settings to reuse.")
        return from_job(asset.job)
    if purpose not in PLACES:
        raise Invalid({"as": "Give edit, animate, reference or reuse."})
    places = PLACES[purpose].get(asset.content_type.partition("/")[0], ())
    # A reference joins the work in hand, whereas an edit starts afresh.
    preferred = current.get("model") if purpose == "reference" else asset.job and asset.job.model_id

    def place_in(spec: ModelSpec) -> Field | None:
        return next((field for name in places for field in spec.fields if field.name == name), None)

    def fits(spec: ModelSpec) -> bool:
        return place_in(spec) is not None

    def is_ready(spec: ModelSpec) -> bool:
        needed = {field.name for field in spec.fields if field.required and field.type == "media"}
        is_chosen = purpose == "reference" and spec.id == preferred
        return fits(spec) and (is_chosen or (takes_prompt(spec) and needed <= set(places)))

    spec = offer.best(is_ready, preferred=preferred or "") or offer.best(fits)
    if not spec or not (place := place_in(spec)):
        raise Conflict("No model on offer can do that with this file.")
    if fault := fault_in(place, asset):
        raise Conflict(fault)
    if purpose != "reference":
        return _draft(spec.id, {place.name: [asset.handle], "aspect_ratio": _nearest_ratio(spec, asset)}) | {
            "prompt": ""
        }
    handles = [handle for handle in as_list(current.get(OPTION + place.name)) if handle != asset.handle]
    handles = [*handles, asset.handle][-(room_in(place) or 0) :]
    return {**current, "model": spec.id, "kind": spec.router, OPTION + place.name: handles}


def losses(start: Draft, form: Composer) -> list[str]:
    """What the composer could not take from a draft, beyond options that it reports itself."""
    lost = []
    if form.spec and start["model"] != form.spec.id:
        lost.append(f"{start['model']} is no longer offered, so {form.spec.name} is chosen instead.")
    if any(len(each.assets) < len(as_list(each.bound.value())) for each in form.references):
        lost.append("A reference was left out, because it is in the trash or no longer yours to see.")
    return lost


def _draft(model_id: str, input: Mapping[str, Any]) -> dict[str, Any]:
    return {OPTION + name: value for name, value in flatten(input).items() if name != "prompt"} | {"model": model_id}


def _nearest_ratio(spec: ModelSpec, asset: Asset) -> str | None:
    """So that an edit or a clip keeps its source's shape."""
    offered = [str(option) for field in spec.fields if field.name == "aspect_ratio" for option in field.options]
    if "auto" in offered:
        return "auto"
    if not (asset.width and asset.height):
        return None
    distances = {}
    for ratio in offered:
        width, _, height = ratio.partition(":")
        if width.isdecimal() and height.isdecimal() and int(width) and int(height):
            distances[ratio] = abs(log(int(width) / int(height) * asset.height / asset.width))
    return min(distances, key=distances.__getitem__, default=None)
