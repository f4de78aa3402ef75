from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from jobs.admin.filters import VisibleProjects
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.admin.base import RecordAdmin, RecordInline
from sumeboard.review.actions import links
from sumeboard.review.actions.brand import set_brand
from sumeboard.review.models import Brand, Decision, Finish, Link, Remark
from sumeboard.review.models.links import SWITCHES
from sumeboard.web.faults import faults_shown_on


class Finishes(RecordInline):
    model = Finish
    fields = ["name", "at"]


@admin.register(Link)
class LinkAdmin(RecordAdmin[Link]):
    list_display = ["title", "kind", "project", "user", "state", "expires_at", "created_at"]
    list_filter = [("project", VisibleProjects), ("revoked_at", admin.EmptyFieldListFilter)]
    search_fields = ["title", "user__username"]
    fields = ["title", "project", "user", "created_at", "expires_at", "revoked_at", "has_passphrase", *SWITCHES]
    inlines = [Finishes]
    actions = ["revoke", "renew"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Link]:
        return links.links(Actor.of(request))

    def view_on_site(self, link: Link) -> str:
        return link.get_absolute_url()

    @admin.display(boolean=True)
    def has_passphrase(self, link: Link) -> bool:
        return bool(link.passphrase_hash)

    @admin.action(description="Revoke")
    def revoke(self, request: HttpRequest, chosen: QuerySet[Link]) -> None:
        self.apply(request, chosen, _revoke)

    @admin.action(description=f"Expire {links.USUAL_DAYS} days from now")
    def renew(self, request: HttpRequest, chosen: QuerySet[Link]) -> None:
        self.apply(request, chosen, _renew)


def _revoke(actor: Actor, link: Link) -> str:
    links.revoke(actor, link.uuid)
    return "Revoked."


def _renew(actor: Actor, link: Link) -> str:
    links.change(actor, link.uuid, links.Terms(days=links.USUAL_DAYS))
    return f"It is open for {links.USUAL_DAYS} days."


@admin.register(Decision)
class DecisionAdmin(RecordAdmin[Decision]):
    list_display = ["__str__", "asset", "link", "recorded_by", "at"]
    list_filter = [("asset__project", VisibleProjects), "approved"]
    search_fields = ["name"]
    ordering = ["-pk"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Decision]:
        return Decision.objects.visible_to(Actor.of(request)).select_related("asset", "link", "recorded_by")


@admin.register(Remark)
class RemarkAdmin(RecordAdmin[Remark]):
    list_display = ["__str__", "name", "asset", "link", "at"]
    list_filter = [("asset__project", VisibleProjects)]
    search_fields = ["name", "text"]
    ordering = ["-pk"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Remark]:
        return Remark.objects.visible_to(Actor.of(request)).select_related("asset", "link")


class BrandForm(forms.Form):
    name = forms.CharField(label="Studio name", required=False)
    logo = forms.FileField(required=False, help_text="A PNG, JPEG or WebP. It is shown 36 pixels high.")
    remove_logo = forms.BooleanField(required=False)


@admin.register(Brand)
class BrandAdmin(RecordAdmin[Brand]):
    """There is one, so its form stands where a list would."""

    def has_view_permission(self, request: HttpRequest, obj: Brand | None = None) -> bool:
        return Actor.of(request).is_administrator

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        brand = Brand.current()
        form = BrandForm(request.POST or None, request.FILES or None, initial={"name": brand.name})
        if form.is_valid():
            with faults_shown_on(form):
                set_brand(Actor.of(request), **form.cleaned_data)
                messages.success(request, "Saved. Review pages show it from now on.")
                return redirect(request.path)
        context = {"title": "Studio name and logo", "opts": self.opts, "form": form, "brand": brand}
        return TemplateResponse(request, "review/admin_brand.html", self.admin_site.each_context(request) | context)
