"""Library items as a live region, for any page that shows some.

Such a page loads `tiles.css` and `selection.js`, and prints the region inside an element with `class="tiles"`.
For culling it loads `culling.js` instead, and includes `library/selection_bar.html` and `library/tile_keys.html`.
"""

from collections.abc import Sequence
from typing import NamedTuple

from django.template.loader import render_to_string

from jobs.models import Asset
from jobs.models.assets import AssetQuerySet
from sumeboard.web.live import Region


class Glance(NamedTuple):
    """All that an unchanged refresh reads of an item."""

    pk: int
    verdict: str
    file: str
    thumbnail: str

    @property
    def version(self) -> str:
        return f"{self.verdict}-{bool(self.file):d}{bool(self.thumbnail):d}"


def title_of(asset: Asset) -> str:
    return (asset.job.prompt or asset.job.model.name) if asset.job else asset.name


def glance_at(assets: AssetQuerySet) -> list[Glance]:
    return [Glance(*row) for row in assets.values_list("pk", "verdict", "file", "thumbnail")]


def tiles_region(glances: Sequence[Glance], query: str = "") -> Region:
    """Each tile opens the viewer, which steps through what the filters in `query` find."""

    def render(keys: Sequence[str]) -> dict[str, str]:
        assets = Asset.objects.filter(pk__in=keys).select_related("job__model", "user")
        return {
            str(asset.pk): render_to_string("library/tile.html", {"asset": asset, "query": query})
            for asset in assets.defer("job__model__row", "job__body", "job__input")
        }

    return Region("tiles", {str(glance.pk): glance.version for glance in glances}, render)
