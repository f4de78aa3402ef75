from sumeboard.library.admin import collections, comments, presets

__all__ = ["collections", "comments", "presets"]
