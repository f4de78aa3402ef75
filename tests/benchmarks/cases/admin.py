from django.contrib.admin import site

from tests.benchmarks.case import get


def cases(about):
    if not about.user.is_staff:
        return
    yield get("admin:index")
    for model in site._registry:
        route = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        yield get(f"{route}_changelist")
        if first := model._default_manager.order_by("pk").first():
            yield get(f"{route}_change", first.pk)

    jobs, project = "admin:jobs_job_changelist", {"project__id__exact": about.project.pk}
    yield get(jobs, label="completed", status__exact="completed")
    yield get(jobs, label="held", status__exact="held")
    yield get(jobs, label="video", kind__exact="video")
    yield get(jobs, label="project", **project)
    yield get(jobs, label="rare model", model__id__exact=about.job.model_id)
    yield get(jobs, label="batch", batch=about.batch.pk)
    yield get(jobs, label="by id", q=about.job.uuid)
    yield get(jobs, label="search, common word", q="linen")
    yield get(jobs, label="search, rare word", q="zeppelin")
    for copy in ("failing", "pending", "flagged"):
        yield get("admin:jobs_asset_changelist", label=copy, copy=copy)
    yield get("admin:jobs_ledgerentry_changelist", label="project", **project)
    yield get("admin:jobs_ledgerentry_changelist", label="corrections", kind__exact="correction")
