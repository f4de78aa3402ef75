"""The one door to jobs. Pages, admin, the API and commands call these, and hold no rule of their own."""
