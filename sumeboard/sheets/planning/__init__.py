"""Works out the jobs that a table and a recipe ask for. It stores nothing and spends nothing."""

from sumeboard.sheets.planning.planner import make_plan, table_of
from sumeboard.sheets.planning.plans import Fault, Plan, PlannedRow, Variant

__all__ = ["Fault", "Plan", "PlannedRow", "Variant", "make_plan", "table_of"]
