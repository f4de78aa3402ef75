from django.db import models


class Installation(models.Model):
    """What every process that uses this database must have in common. There is one row."""

    sandbox = models.BooleanField()
    key_fingerprint = models.CharField(max_length=64)
    storage_marker = models.CharField(max_length=100)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_installation")]

    def __str__(self) -> str:
        return "Sandbox installation" if self.sandbox else "Live installation"
