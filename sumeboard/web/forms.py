from typing import Any

from django import forms
from django.forms.renderers import DjangoTemplates
from django.template import loader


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
