from django import forms
from django.forms.boundfield import BoundField


class StyledField(BoundField):
    @property
    def template_name(self) -> str:
        return "web/field.html"


class Styled(forms.BaseForm):
    """Renders `{{ form }}` and `{{ field.as_field_group }}` in the site's own markup."""

    template_name = "web/form.html"
    bound_field_class = StyledField
