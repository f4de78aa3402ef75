from sumeboard.accounts.admin import people, tokens

__all__ = ["people", "tokens"]
