"""The books: what was spent and by whom, budgets, statements for clients, and agreement with Sume."""
