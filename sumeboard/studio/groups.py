"""The jobs of one press of Generate, as the board shows them together."""

from dataclasses import dataclass
from itertools import zip_longest
from urllib.parse import urlencode

from jobs.models import Asset
from sumeboard.studio.cards import Card

MOST_COMPARED = 4


@dataclass(frozen=True)
class Group:
    cards: list[Card]

    @property
    def by_model(self) -> list[list[Card]]:
        models = dict.fromkeys(card.job.model_id for card in self.cards)
        return [[card for card in self.cards if card.job.model_id == model] for model in models]

    @property
    def results(self) -> list[Asset]:
        """Each model's first, then each model's second, so that the first few make a fair comparison."""
        of_models = ([asset for card in cards for asset in card.results] for cards in self.by_model)
        return [asset for turn in zip_longest(*of_models) for asset in turn if asset]

    @property
    def compare_query(self) -> str:
        return _query(self.results[:MOST_COMPARED])

    @property
    def zip_query(self) -> str:
        return _query(self.results)


def _query(assets: list[Asset]) -> str:
    return urlencode([("asset", asset.uuid) for asset in assets])
