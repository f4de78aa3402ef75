from functools import partial

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from jobs.actions.catalogue import pin_model, refresh_catalogue, switch_model
from jobs.admin.buttons import ButtonAdmin
from jobs.admin.display import EMPTY, dollars, pretty_json
from jobs.models import CatalogueModel
from sumeboard.accounts.actor import Actor


@admin.register(CatalogueModel)
class CatalogueAdmin(ButtonAdmin[CatalogueModel]):
    list_display = ["name", "id", "maker", "router", "lowest_price", "listed", "enabled", "pinned"]
    list_filter = ["pinned", "enabled", "listed", "router"]
    search_fields = ["id", "name"]
    fields = ["name", "id", "maker", "router", "lowest_price", "listed", "enabled", "pinned", "takes", "catalogue_row"]
    actions = ["pin", "unpin", "switch_off", "switch_on"]
    button_label = "Refresh from Sume"

    def press(self, actor: Actor) -> str:
        return f"Sume lists {refresh_catalogue(actor)} models."

    def maker(self, model: CatalogueModel) -> str:
        return model.spec.maker

    def lowest_price(self, model: CatalogueModel) -> str:
        spec = model.spec
        return EMPTY if spec.from_micros is None else f"{dollars(spec.from_micros)} per {spec.unit}"

    def takes(self, model: CatalogueModel) -> str:
        return ", ".join(f"{field.name} (required)" if field.required else field.name for field in model.spec.fields)

    def catalogue_row(self, model: CatalogueModel) -> str:
        return pretty_json(model.row)

    @admin.action(description="Pin as a team default")
    def pin(self, request: HttpRequest, models: QuerySet[CatalogueModel]) -> None:
        self.apply(request, models, partial(_pin, pinned=True))

    @admin.action(description="Unpin")
    def unpin(self, request: HttpRequest, models: QuerySet[CatalogueModel]) -> None:
        self.apply(request, models, partial(_pin, pinned=False))

    @admin.action(description="Switch off")
    def switch_off(self, request: HttpRequest, models: QuerySet[CatalogueModel]) -> None:
        self.apply(request, models, partial(_switch, enabled=False))

    @admin.action(description="Switch on")
    def switch_on(self, request: HttpRequest, models: QuerySet[CatalogueModel]) -> None:
        self.apply(request, models, partial(_switch, enabled=True))


def _switch(actor: Actor, model: CatalogueModel, *, enabled: bool) -> str:
    switch_model(actor, model, enabled=enabled)
    return "Switched on." if enabled else "Switched off. Jobs already made carry on."


def _pin(actor: Actor, model: CatalogueModel, *, pinned: bool) -> str:
    pin_model(actor, model, pinned=pinned)
    return "Pinned." if pinned else "Unpinned."
