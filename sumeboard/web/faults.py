from collections.abc import Iterator
from contextlib import contextmanager

from django.forms import BaseForm

from sumeboard.web.problems import Invalid


@contextmanager
def faults_shown_on(form: BaseForm) -> Iterator[None]:
    """Puts an action's `Invalid` beside the fields that it names, so that the page can keep what was typed."""
    try:
        yield
    except Invalid as refusal:
        for name, fault in refusal.fields.items():
            form.add_error(name if name in form.fields else None, fault)
