from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_GET, require_POST

from sumeboard.accounts.actor import Actor
from sumeboard.library.actions.presets import delete_preset, save_preset
from sumeboard.library.models import Preset
from sumeboard.studio.composer.drafts import named_project, posted_composer
from sumeboard.web.problems import Problem
from sumeboard.web.replies import done, overlay


@login_required
@require_GET
def choose(request: HttpRequest) -> HttpResponse:
    actor = Actor.of(request)
    project = named_project(actor, request.GET.get("project", ""))
    presets = Preset.objects.visible_to(actor).usable_in(project)
    context: dict[str, object] = {
        "project": project,
        "presets": presets.select_related("model").defer("model__row"),
        "deletable": set(presets.controlled_by(actor).values_list("pk", flat=True)),
    }
    return overlay(request, "studio/presets.html", context)


@login_required
@require_POST
def save(request: HttpRequest) -> HttpResponse:
    """Posted together with the composer's own values."""
    form = posted_composer(request).as_shown(takes=1)
    if not form.is_valid():
        raise Problem(f"Correct the composer first. {next(iter(form.errors.values()))[0]}")
    preset = save_preset(
        form.actor,
        request.POST.get("name", ""),
        form.cleaned_data["model"],
        form.chosen_options(),
        style=form.cleaned_data["style"],
        project_id=form.project.pk,
        shared="shared" in request.POST,
    )
    return done(request, f"Saved “{preset}”.", then="create", level="success")


@login_required
@require_POST
def delete(request: HttpRequest, preset_id: int) -> HttpResponse:
    return done(request, f"Deleted “{delete_preset(Actor.of(request), preset_id)}”.", then="create")
