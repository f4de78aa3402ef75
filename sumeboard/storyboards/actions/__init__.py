"""The one door to storyboards, for pages, admin and the API."""
