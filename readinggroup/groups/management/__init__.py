from django.core.management.base import CommandError

from ..models import Group


def group_named(slug: str) -> Group:
    try:
        return Group.objects.get(slug=slug)
    except Group.DoesNotExist:
        raise CommandError(f"There is no group “{slug}”. Make it with create-group.") from None
