from sumeboard.accounts.admin import people, projects, tokens

__all__ = ["people", "projects", "tokens"]
