from django.apps import AppConfig
from django.db.models.signals import post_save


class LibraryConfig(AppConfig):
    name = "sumeboard.library"

    def ready(self) -> None:
        from sumeboard.library.search import index_on_save

        # A signal, because results are recorded by `jobs`, which knows nothing of the library.
        post_save.connect(index_on_save, sender="jobs.Asset")
