"""One expectation holds for every admin route, so a newly registered model is walked too."""

from django.contrib import admin
from django.contrib.auth.models import Permission
from django.urls import reverse

from tests.access.visits import ROUTES, Visitor
from tests.access.world import COST, NAME, WORK

ROWS_OPENED = 6


def admin_urls(*, row_views):
    """Each model's list, its list searched, and the pages of its newest rows."""
    yield reverse("admin:index")
    for model in admin.site._registry:
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        yield (listed := reverse(f"{name}_changelist"))
        yield f"{listed}?q={WORK[:-1]}"
        for key in model._default_manager.order_by("-pk").values_list("pk", flat=True)[:ROWS_OPENED]:
            yield from (reverse(f"{name}_{view}", args=[admin.utils.quote(key)]) for view in row_views)


def test_it_is_closed_to_all_but_staff(world):
    examples = {"app_label": "jobs"}
    urls = [
        reverse(name, kwargs={each: examples.get(each, 1) for each in parameters})
        for name, parameters in ROUTES.items()
        if name.startswith("admin:") and name not in ("admin:password_change", "admin:logout")
    ]
    for visitor in (Visitor(), Visitor(world.manager.user)):
        assert [url for url in urls if not visitor.visit("GET", url).is_refusal] == []


def test_an_administrator_opens_all_of_it(world):
    visitor = Visitor(world.people["administrator"].user)
    assert [url for url in admin_urls(row_views=["change"]) if visitor.visit("GET", url).status != 200] == []


def test_staff_with_every_permission_see_nothing_of_a_project_that_they_are_not_in(world):
    user = world.people["outsider"].user
    user.is_staff = True
    user.save()
    user.user_permissions.set(Permission.objects.all())
    visitor = Visitor(user)
    searches = [
        f"{reverse('admin:autocomplete')}?app_label={model._meta.app_label}&model_name={model._meta.model_name}&field_name={field}"
        for model, page in admin.site._registry.items()
        for field in page.autocomplete_fields
    ]
    forms = [reverse(name) for name in ROUTES if name.startswith("admin:") and name.endswith("_add")]

    visits = [visitor.visit("GET", url) for url in (*admin_urls(row_views=["change", "history"]), *searches, *forms)]

    assert [visit.url for visit in visits if visit.status == 500 or visit.shows([NAME, WORK, COST])] == []
