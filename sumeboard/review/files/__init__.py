"""Sends a result to a guest: our own copy, under a neutral name, and without tags, where models write the prompt."""

from sumeboard.review.files.serving import serve

__all__ = ["serve"]
