"""What the composer says beside Generate."""

from dataclasses import dataclass

from jobs import references
from jobs.actions.quote import quote, total_micros
from sumeboard.studio.composer.form import Composer
from sumeboard.web.problems import Problem


@dataclass(frozen=True)
class Price:
    micros: int | None = None
    jobs: int = 0
    note: str = ""
    """Why there is no amount."""
    is_coming: bool = False


def price_of(draft: Composer) -> Price:
    if not draft.spec:
        return Price()
    # The prompt does not change the price, which is wanted before there is one.
    form = draft.as_shown(prompt="Any prompt", style="")
    try:
        priced = quote(form.actor, form.orders()) if form.is_valid() else []
    except Problem as problem:
        form.refuse(problem)
    if form.errors:
        return Price(note=_first_fault(form))
    if (micros := total_micros(priced)) is not None:
        return Price(micros, len(priced))
    recordings = {asset for one in priced for asset in one.assets if not asset.is_image}
    if len(references.links_to(recordings)) < len(recordings):
        return Price(note="Price unknown until Sume has read your file…", is_coming=True)
    return Price(note="Price unknown")


def _first_fault(form: Composer) -> str:
    name, faults = next(iter(form.errors.items()))
    label = f"{form[name].label}: " if name in form.fields and name != "also" else ""
    return f"No price yet. {label}{faults[0]}"
