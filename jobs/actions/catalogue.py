from contextlib import suppress

from jobs import upstream
from jobs.engine import catalogue
from jobs.engine.calls import seconds_since
from jobs.models import CatalogueModel, Job, Workspace
from jobs.sume import SumeError
from sumeboard.accounts.actor import Actor
from sumeboard.web.problems import Forbidden, Invalid, Unavailable

# Sume's own cache of the catalogue lasts this long.
FRESH_SECONDS = 60
RECENT_MODELS = 5
RECENT_JOBS = 200


def offered_models() -> list[CatalogueModel]:
    """Read from our own copy, so it never waits for Sume."""
    return list(CatalogueModel.objects.offered())


def recent_model_ids(actor: Actor) -> list[str]:
    """The models that the actor used last, latest first."""
    used = Job.objects.filter(user=actor.user).order_by("-pk").values_list("model", flat=True)
    return list(dict.fromkeys(used[:RECENT_JOBS]))[:RECENT_MODELS]


def offered_model(model_id: str) -> CatalogueModel:
    model = _stored(model_id)
    if model is None or not model.listed:
        _refresh_if_stale()  # Sume may have added it since.
        model = _stored(model_id)
    if model is None:
        if not CatalogueModel.objects.exists():
            raise Unavailable("Sume's catalogue has not been read yet, and Sume cannot be reached. Try again shortly.")
        raise Invalid({"model": "Sume has no such model."})
    if not model.enabled:
        raise Invalid({"model": f"An administrator has switched {model} off."})
    if not model.listed or not model.router:
        raise Invalid({"model": f"Sume does not offer {model} for image or video jobs."})
    return model


def refresh_catalogue(actor: Actor) -> int:
    """Returns how many models Sume lists."""
    _require_administrator(actor)
    try:
        return catalogue.refresh(upstream.sume().within(upstream.PATIENCE_SECONDS))
    except SumeError as error:
        raise Unavailable(f"The catalogue was not refreshed. {error.message}") from error


def switch_model(actor: Actor, model: CatalogueModel, *, enabled: bool) -> None:
    _require_administrator(actor)
    CatalogueModel.objects.filter(pk=model.pk).update(enabled=enabled)


def pin_model(actor: Actor, model: CatalogueModel, *, pinned: bool) -> None:
    _require_administrator(actor)
    CatalogueModel.objects.filter(pk=model.pk).update(pinned=pinned)


def _require_administrator(actor: Actor) -> None:
    if not actor.is_administrator:
        raise Forbidden("Only an administrator may change the catalogue.")


def _stored(model_id: str) -> CatalogueModel | None:
    return CatalogueModel.objects.filter(pk=model_id).first() if model_id.isprintable() else None


def _refresh_if_stale() -> None:
    read_at = Workspace.load().catalogue_read_at
    if read_at is None or seconds_since(read_at) > FRESH_SECONDS:
        with suppress(SumeError):
            catalogue.refresh(upstream.sume().within(upstream.PATIENCE_SECONDS))
