from django.db import models

from jobs.models import Asset
from jobs.models.assets import AssetRows
from sumeboard.accounts.models import User

MAX_LENGTH = 2000
MAX_PER_ASSET = 500

CommentQuerySet = AssetRows["Comment"]


class Comment(models.Model):
    asset = models.ForeignKey(Asset, models.CASCADE, related_name="comments")
    user = models.ForeignKey(User, models.PROTECT, related_name="comments")
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    objects = CommentQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text[:80]

    @property
    def notice_key(self) -> str:
        return f"comment:{self.pk}"
