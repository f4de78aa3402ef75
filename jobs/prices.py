"""Asks Sume for prices as seldom as possible, because quotes and submits share one rate limit."""

import hashlib
import json
import time
from collections.abc import Mapping
from typing import Any

from django.utils import timezone

from jobs import upstream
from jobs.engine.calls import seconds_since
from jobs.models import Quote
from jobs.sume import Refused, SumeError

FRESH_SECONDS = 600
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


class Pricer:
    """Prices one request's jobs. However many there are, it waits for Sume only once over."""

    def __init__(self) -> None:
        self._sume = upstream.sume().within(upstream.PATIENCE_SECONDS)
        self._sume_answers = True
        self._known: dict[str, int | None] = {}

    def price(self, model_id: str, inputs: Mapping[str, Any]) -> int | None:
        """Micro-dollars, or None when the price is unknown."""
        key = fingerprint(model_id, inputs)
        if key not in self._known:
            self._known[key] = self._look_up(key, model_id, inputs)
        return self._known[key]

    def _may_ask(self) -> bool:
        """Not once Sume has failed us, or has said that the write budget is spent."""
        return self._sume_answers and self._sume.rest.writes <= time.time()

    def _look_up(self, key: str, model_id: str, inputs: Mapping[str, Any]) -> int | None:
        last = Quote.objects.filter(pk=key).first()
        if self._may_ask() and not (last and seconds_since(last.quoted_at) < FRESH_SECONDS):
            try:
                micros = self._sume.estimate(model_id, inputs)
            except Refused:
                return None
            except SumeError:
                self._sume_answers = False
            else:
                if micros is not None:
                    Quote.objects.update_or_create(pk=key, defaults={"micros": micros, "quoted_at": timezone.now()})
                return micros
        return last.micros if last else None
