from typing import Any, TypeVar

from django import forms
from django.db.models import Model, QuerySet
from django.forms.renderers import DjangoTemplates
from django.template import loader

from sumeboard.web.problems import Invalid

M = TypeVar("M", bound=Model)


class Renderer(DjangoTemplates):
    """Our own markup around Django's widgets. Django admin keeps the stock renderer."""

    form_template_name = "web/form.html"
    field_template_name = "web/field.html"

    def get_template(self, template_name: str) -> Any:
        is_ours = template_name.startswith("web/")
        return loader.get_template(template_name) if is_ours else super().get_template(template_name)


class Styled(forms.BaseForm):
    """Renders `{{ form }}` and `{{ field.as_field_group }}` in the site's own markup."""

    default_renderer = Renderer()


class RowId(forms.IntegerField):
    """A primary key, within what the database can compare."""

    def __init__(self, *, required: bool = True, min_value: int = 1) -> None:
        super().__init__(required=required, min_value=min_value, max_value=2**63 - 1)


class RowsField(forms.ModelMultipleChoiceField[M]):
    """Django's own passes any number on to the database, and SQLite overflows."""

    def clean(self, value: Any) -> QuerySet[M]:
        for key in value or ():
            RowId().clean(key)
        return super().clean(value)


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    """The values of a form that is never shown again, such as a query string's. Its faults are raised."""
    if not form.is_valid():
        raise Invalid({name: str(faults[0]) for name, faults in form.errors.items()})
    return form.cleaned_data
