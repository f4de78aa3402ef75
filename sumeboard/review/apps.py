from django.apps import AppConfig


class ReviewConfig(AppConfig):
    name = "sumeboard.review"

    def ready(self) -> None:
        from sumeboard.library.views.item import LENT_REGIONS
        from sumeboard.review import departures  # noqa: F401
        from sumeboard.review.views.feedback import feedback_region

        LENT_REGIONS.append(feedback_region)
