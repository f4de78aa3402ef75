"""A preset keeps a model, options, style text and references. What it lacks is judged when a job is made from it."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from jobs.actions import references
from jobs.actions.access import project_to_bill
from jobs.actions.catalogue import offered_model
from jobs.actions.validate import UNSTORABLE, validate
from sumeboard.accounts.actor import Actor
from sumeboard.library.models import Preset
from sumeboard.library.models.presets import LONGEST_NAME, LONGEST_STYLE
from sumeboard.web.problems import Conflict, Forbidden, Invalid, NotFound


def styled(prompt: str, style: str) -> str:
    """The prompt that Sume receives. A style alone is not a prompt."""
    return f"{prompt}\n\n{style}" if prompt and style else prompt


def find_preset(actor: Actor, preset_id: int) -> Preset:
    if preset := Preset.objects.visible_to(actor).filter(pk=preset_id).first():
        return preset
    raise NotFound("There is no such preset.")


@transaction.atomic
def delete_preset(actor: Actor, preset_id: int) -> Preset:
    preset = find_preset(actor, preset_id)
    if not _controls(actor, preset):
        raise Forbidden("Only the person who saved this preset, or a manager, may delete it.")
    preset.delete()
    return preset


def save_preset(
    actor: Actor,
    name: str,
    model_id: str,
    input: Mapping[str, Any],
    *,
    style: str,
    project_id: int | None,
    shared: bool,
) -> Preset:
    """Saves it for the project, or else for the actor alone, in place of any there of the same name."""
    project, model, name = project_to_bill(actor, project_id), offered_model(model_id), " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME or UNSTORABLE.search(name):
        raise Invalid({"name": f"Give a name of 1 to {LONGEST_NAME} characters."})
    if len(style) > LONGEST_STYLE or UNSTORABLE.search(style):
        raise Invalid({"style": f"Give plain text of at most {LONGEST_STYLE:,} characters."})
    input = validate(model.spec, input, partial=True)
    found = {references.find_referenced(actor, handle) for _, handle in references.handles_in(model.spec, input)}
    if None in found:
        raise Invalid({"input": "A reference is no longer there."})
    references.require_in_project([asset for asset in found if asset], project)

    owner = project if shared else None
    with transaction.atomic():
        preset = Preset.objects.visible_to(actor).filter(project=owner, name__iexact=name).first()
        if preset and not _controls(actor, preset):
            raise Conflict(f"{preset.user} already has a preset called “{preset}” in this project. Use another name.")
        preset = preset or Preset(user=actor.user, project=owner)
        preset.name, preset.model, preset.input, preset.style = name, model, input, style
        preset.save()
    return preset


def _controls(actor: Actor, preset: Preset) -> bool:
    return Preset.objects.controlled_by(actor).filter(pk=preset.pk).exists()
