from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    is_finance = models.BooleanField("finance", default=False, help_text="Sees all money, and cannot generate.")
    current_project = models.ForeignKey(
        "Project", models.SET_NULL, null=True, editable=False, related_name="+", help_text="The switcher's last choice."
    )

    def __str__(self) -> str:
        return self.get_full_name() or self.username
