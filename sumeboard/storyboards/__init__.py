"""Scenes that are boarded as stills, approved, and only then animated."""
