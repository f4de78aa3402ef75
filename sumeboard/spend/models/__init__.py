from sumeboard.spend.models.reconciliations import Finding, Reconciliation
from sumeboard.spend.models.statements import BilledEntry, Statement, StatementLine

__all__ = ["BilledEntry", "Finding", "Reconciliation", "Statement", "StatementLine"]
