from sumeboard.spend.admin import budgets, ledger, statements

__all__ = ["budgets", "ledger", "statements"]
