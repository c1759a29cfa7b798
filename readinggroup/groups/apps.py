from django.apps import AppConfig


class GroupsConfig(AppConfig):
    name = "readinggroup.groups"

    def ready(self) -> None:
        from . import receivers  # noqa: F401
