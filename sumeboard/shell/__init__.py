"""What the pages of every app above `jobs` share: the banners and header, and the form that spends."""

from sumeboard.shell.regions import banners, shell_regions, unread

__all__ = ["banners", "shell_regions", "unread"]
