from django.apps import AppConfig


class SummaryConfig(AppConfig):
    name = "posts.summary"

    def ready(self) -> None:
        from . import receivers  # noqa: F401
