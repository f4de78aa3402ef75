from django.urls import path

from sumeboard.spend.views import budgets, spend

urlpatterns = [
    path("spend/", spend.page, name="spend"),
    path("spend/jobs/", spend.jobs, name="spend-jobs"),
    path("spend/export/", spend.export, name="spend-csv"),
    path("spend/budgets/", budgets.page, name="budgets"),
    path("spend/budgets/new/", budgets.add, name="add-budget"),
    path("spend/budgets/<int:budget_id>/", budgets.edit, name="edit-budget"),
]
