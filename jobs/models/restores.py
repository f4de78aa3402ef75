from django.db import models


class LostJob(models.Model):
    """A job that Sume was given after the backup that this site was restored from. Its request may come again."""

    uuid = models.UUIDField(primary_key=True)
    sume_job_id = models.CharField("Sume job id", max_length=200)

    def __str__(self) -> str:
        return str(self.uuid)
