from typing import Any

from django.contrib import admin
from django.db.models import Field, QuerySet
from django.http import HttpRequest
from django_stubs_ext import StrOrPromise

from jobs.models import Asset
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import ProjectQuerySet


class VisibleProjects(admin.RelatedFieldListFilter):
    """Django's own filter would name every project."""

    def field_choices(
        self, field: Field[Any, Any], request: HttpRequest, model_admin: admin.ModelAdmin[Any]
    ) -> list[tuple[str, StrOrPromise]]:
        return [(str(project.pk), project.name) for project in self.projects(Actor.of(request))]

    def projects(self, actor: Actor) -> ProjectQuerySet:
        return actor.projects()

    def has_output(self) -> bool:
        return True  # Or Django would ignore a project in the URL when there is only one to choose.


class CopyFilter(admin.SimpleListFilter):
    title = "our copy"
    parameter_name = "copy"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin[Any]) -> list[tuple[str, str]]:
        return [("failing", "Failing"), ("pending", "Not yet copied"), ("flagged", "Kept with a mismatch")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Asset]) -> QuerySet[Asset]:
        # Subqueries, or SQLite walks every project in place of the few files that they name.
        match self.value():
            case "failing":
                return queryset.filter(pk__in=Asset.objects.failing())
            case "pending":
                return queryset.filter(pk__in=Asset.objects.uncopied())
            case "flagged":
                return queryset.filter(flagged=True)
        return queryset
