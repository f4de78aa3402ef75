from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from sumeboard.accounts.actor import Actor
from sumeboard.accounts.admin.base import M, RecordAdmin
from sumeboard.web.problems import Problem


class ButtonAdmin(RecordAdmin[M]):
    """A list with a button above it, for an action that is about no row in particular."""

    change_list_template = "admin/button_change_list.html"
    button_label: str

    def press(self, actor: Actor) -> str:
        """Call the action, and return what to say."""
        raise NotImplementedError

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self._button_view))
        return [path("button/", view, name=self._url_name("button")), *super().get_urls()]

    def _button_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        try:
            messages.success(request, self.press(Actor.of(request)))
        except Problem as problem:
            messages.warning(request, problem.message)
        return redirect(f"admin:{self._url_name('changelist')}")

    def _url_name(self, view: str) -> str:
        return f"{self.opts.app_label}_{self.opts.model_name}_{view}"
