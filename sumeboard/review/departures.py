"""A link follows its source, so whoever made it would go on seeing new work after they had left."""

from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from sumeboard.accounts.models import Membership, User
from sumeboard.review.models import Link


@receiver(post_delete, sender=Membership)
def left_the_project(instance: Membership, **_: object) -> None:
    Link.objects.filter(user=instance.user_id, project=instance.project_id, user__is_superuser=False).revoke()


@receiver(post_save, sender=User)
def left_the_site(instance: User, **_: object) -> None:
    if not instance.is_active:
        Link.objects.filter(user=instance).revoke()
