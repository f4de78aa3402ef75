from sumeboard.library.models.collections import Collection
from sumeboard.library.models.comments import Comment
from sumeboard.library.models.presets import Preset

__all__ = ["Collection", "Comment", "Preset"]
