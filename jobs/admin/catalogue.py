from django.contrib import admin

from jobs.admin.display import dollars, pretty_json
from jobs.models import CatalogueModel
from sumeboard.accounts.admin.base import RecordAdmin


@admin.register(CatalogueModel)
class CatalogueAdmin(RecordAdmin[CatalogueModel]):
    list_display = ["name", "id", "maker", "router", "lowest_price", "listed", "enabled"]
    list_filter = ["enabled", "listed", "router"]
    search_fields = ["id", "name"]
    fields = ["id", "name", "maker", "router", "lowest_price", "listed", "enabled", "takes", "catalogue_row"]

    def maker(self, model: CatalogueModel) -> str:
        return model.spec.maker

    def lowest_price(self, model: CatalogueModel) -> str | None:
        price = dollars(model.spec.from_micros)
        return price and f"{price} per {model.spec.unit}"

    def takes(self, model: CatalogueModel) -> str:
        return ", ".join(f"{field.name} (required)" if field.required else field.name for field in model.spec.fields)

    def catalogue_row(self, model: CatalogueModel) -> str:
        return pretty_json(model.row)
