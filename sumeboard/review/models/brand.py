from typing import Self

from django.db import models


class Brand(models.Model):
    """How the studio appears to guests. There is at most one row."""

    name = models.CharField("studio name", max_length=100, blank=True)
    logo = models.BinaryField(blank=True, default=b"", help_text="A small PNG.")
    changed_at = models.DateTimeField(auto_now=True)

    class Meta:
        verbose_name = verbose_name_plural = "studio name and logo"
        constraints = [models.CheckConstraint(name="one_brand", condition=models.Q(id=1))]

    def __str__(self) -> str:
        return self.name or "No name"

    @classmethod
    def current(cls) -> Self:
        return cls._default_manager.first() or cls(pk=1)
