from django.db import models

LONGEST_STUDIO_NAME = 100


class Brand(models.Model):
    """How the studio appears to guests. There is at most one row."""

    name = models.CharField("studio name", max_length=LONGEST_STUDIO_NAME, blank=True)
    logo = models.BinaryField(blank=True, default=b"", help_text="A small PNG.")
    logo_is_light = models.BooleanField(default=False, help_text="It needs a dark ground to be seen.")
    changed_at = models.DateTimeField(auto_now=True)

    class Meta:
        verbose_name = verbose_name_plural = "studio name and logo"
        constraints = [models.CheckConstraint(name="one_brand", condition=models.Q(id=1))]

    def __str__(self) -> str:
        return self.name or "No name"

    @classmethod
    def current(cls) -> "Brand":
        return cls.objects.first() or cls(pk=1)

    @property
    def is_blank(self) -> bool:
        return not (self.name or self.logo)
