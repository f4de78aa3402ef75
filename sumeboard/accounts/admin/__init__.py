from sumeboard.accounts.admin import audit, projects, tokens

__all__ = ["audit", "projects", "tokens"]
