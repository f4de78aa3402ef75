"""Each project's draft lasts as long as the sign-in."""

from django.http import HttpRequest

from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project
from sumeboard.studio.composer.form import Composer, Draft, posted
from sumeboard.studio.composer.offer import Offer
from sumeboard.web.paging import whole_number
from sumeboard.web.problems import NotFound


def kept_draft(request: HttpRequest, project: Project) -> Draft:
    return dict(request.session.get(_key(project), {}))


def keep_draft(request: HttpRequest, form: Composer) -> None:
    if form.spec and kept_draft(request, form.project) != (draft := form.draft()):
        request.session[_key(form.project)] = draft


def named_project(actor: Actor, text: str) -> Project:
    """A page names its project, so that switching in another tab changes neither its bill nor its board."""
    if project := actor.projects().filter(pk=whole_number(text) or 0).first():
        return project
    raise NotFound("There is no such project.")


def posted_composer(request: HttpRequest, *, submitted: bool = False) -> Composer:
    actor = Actor.of(request)
    project = named_project(actor, request.POST.get("project", ""))
    return Composer(actor, project, Offer(actor), posted(request.POST), submitted=submitted)


def _key(project: Project) -> str:
    return f"composer-{project.pk}"
