from sumeboard.accounts.admin import audit, people, projects, tokens

__all__ = ["audit", "people", "projects", "tokens"]
