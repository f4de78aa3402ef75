"""The models on offer, in the order in which one person wants them."""

from collections.abc import Callable

from jobs.actions.catalogue import offered_models, recent_model_ids
from jobs.sume.catalog import ModelSpec
from sumeboard.accounts.actor import Actor


class Offer:
    def __init__(self, actor: Actor) -> None:
        models = offered_models()
        self.specs = {model.pk: model.spec for model in models}
        self.pinned = [model.spec for model in models if model.pinned]
        self.recent = [self.specs[model_id] for model_id in recent_model_ids(actor) if model_id in self.specs]

    def sections(self) -> list[tuple[str, list[ModelSpec]]]:
        """For the picker, with each model once."""
        left = dict(self.specs)
        sections = [
            ("Recent", self.recent),
            ("Team defaults", self.pinned),
            *(
                (f"{kind.title()} models", [s for s in left.values() if s.router == kind])
                for kind in ("image", "video")
            ),
        ]
        return [(title, [left.pop(spec.id) for spec in specs if spec.id in left]) for title, specs in sections]

    def best(self, fits: Callable[[ModelSpec], bool], *, preferred: str = "") -> ModelSpec | None:
        """Of those that fit: the preferred, a team default, a recent one, or else one that needs least."""
        first = [self.specs[preferred]] if preferred in self.specs else []
        rest = sorted(self.specs.values(), key=lambda spec: len(spec.sources) + sum(f.required for f in spec.fields))
        return next(filter(fits, (*first, *self.pinned, *self.recent, *rest)), None)

    def default(self, kind: str) -> ModelSpec | None:
        from_text = self.best(lambda spec: spec.router == kind and not spec.sources)
        return from_text or self.best(lambda spec: spec.router == kind)
