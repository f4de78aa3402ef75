"""Asks Sume for prices as seldom as possible, because quotes and submits share one rate limit."""

import hashlib
import json
import time
from collections.abc import Collection, Mapping
from typing import Any

from django.utils import timezone

from jobs import references, upstream
from jobs.engine.calls import seconds_since
from jobs.models import Asset, Quote, Upload
from jobs.sume import Refused, SumeError

# As long as Sume caches its own price list.
FRESH_SECONDS = 60
UPLOAD_POLL_SECONDS = 0.2
IMAGE_FIELDS = frozenset(
    {"image_url", "image_urls", "end_image_url", "reference_image_urls", "mask_url", "mask_image_url"}
)


def fingerprint(model_id: str, inputs: Mapping[str, Any]) -> str:
    """All that can affect the price: not the prompt, and how many images but not which."""
    relevant = {
        name: (len(value) if isinstance(value, list) else 1) if name in IMAGE_FIELDS else value
        for name, value in inputs.items()
        if name != "prompt"
    }
    return hashlib.sha256(json.dumps([model_id, relevant], sort_keys=True).encode()).hexdigest()


def for_estimate(
    inputs: Mapping[str, Any], assets: Collection[Asset], links: Mapping[str, str]
) -> dict[str, Any] | None:
    """The input as Sume can price it, or None until a clip or sound that Sume must read has been uploaded."""
    unlinked = [asset for asset in assets if asset.handle not in links]
    if not all(asset.is_image for asset in unlinked):
        return None
    linked: dict[str, Any] = references.substitute(inputs, links)
    return {name: value for name, value in linked.items() if not (unlinked and name in IMAGE_FIELDS)}


def remember(key: str, micros: int) -> None:
    Quote.objects.update_or_create(pk=key, defaults={"micros": micros, "quoted_at": timezone.now()})


class Pricer:
    """Prices one request's jobs. However many there are, it waits for Sume only once over."""

    def __init__(self) -> None:
        self._sume = upstream.sume().within(upstream.PATIENCE_SECONDS)
        self._sume_answers = True
        self._upload_deadline = time.monotonic() + upstream.PATIENCE_SECONDS / 2
        self._known: dict[str, int | None] = {}

    def price(self, model_id: str, inputs: Mapping[str, Any], assets: Collection[Asset] = ()) -> int | None:
        """Micro-dollars, or None when the price is unknown."""
        key = fingerprint(model_id, inputs)
        if key not in self._known:
            self._known[key] = self._look_up(key, model_id, inputs, assets)
        return self._known[key]

    def _may_ask(self) -> bool:
        """Not once Sume has failed us, or has said that the write budget is spent."""
        return self._sume_answers and self._sume.rest.writes <= time.time()

    def _look_up(self, key: str, model_id: str, inputs: Mapping[str, Any], assets: Collection[Asset]) -> int | None:
        last = Quote.objects.filter(pk=key).first()
        if self._may_ask() and not (last and seconds_since(last.quoted_at) < FRESH_SECONDS):
            if (priceable := for_estimate(inputs, assets, self._links_to(assets))) is None:
                return None
            try:
                micros = self._sume.estimate(model_id, priceable)
            except Refused:
                return None
            except SumeError:
                self._sume_answers = False
            else:
                if micros is not None:
                    remember(key, micros)
                return micros
        return last.micros if last else None

    def _links_to(self, assets: Collection[Asset]) -> dict[str, str]:
        """Gives the files that Sume must read a few seconds to be uploaded."""
        lacking = references.request_uploads([asset for asset in assets if not asset.is_image])
        under_way = Upload.objects.filter(asset__in=lacking, failures=0).exclude(due_at=None)
        while time.monotonic() < self._upload_deadline and under_way.exists():
            time.sleep(UPLOAD_POLL_SECONDS)
        return references.links_to(assets)
