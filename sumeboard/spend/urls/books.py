from django.urls import path

from sumeboard.spend.views import moves, reconcile, statements

INTERNAL = {"internal": True}

urlpatterns = [
    path("spend/move/", moves.move, name="move-jobs"),
    path("spend/statements/", statements.page, name="statements"),
    path("spend/statements/issue/", statements.issue, name="issue-statement"),
    path("spend/statements/<int:statement_id>/", statements.show, name="statement"),
    path("spend/statements/<int:statement_id>/csv/", statements.export, name="statement-csv"),
    path("spend/statements/<int:statement_id>/internal/", statements.show, INTERNAL, name="internal-statement"),
    path(
        "spend/statements/<int:statement_id>/internal/csv/", statements.export, INTERNAL, name="internal-statement-csv"
    ),
    path("spend/reconcile/", reconcile.page, name="reconcile"),
    path("spend/reconcile/<int:reconciliation_id>/", reconcile.show, name="reconciliation"),
    path("spend/reconcile/<int:reconciliation_id>/continue/", reconcile.carry_on, name="continue-reconciliation"),
    path("spend/reconcile/<int:reconciliation_id>/correct/", reconcile.correct, name="correct-findings"),
    path("spend/reconcile/<int:reconciliation_id>/import/", reconcile.take_in, name="import-findings"),
]
