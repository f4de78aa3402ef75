from django.apps import AppConfig


class StoryboardsConfig(AppConfig):
    name = "sumeboard.storyboards"

    def ready(self) -> None:
        from sumeboard.review import sources
        from sumeboard.storyboards import sharing

        sources.register("storyboard", sources.Kind(self.get_model("Storyboard"), sharing.entries, sharing.includes))
