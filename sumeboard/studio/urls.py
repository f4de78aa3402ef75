from django.urls import path

from sumeboard.studio.views import create, files, jobs, my_work, presets, site

urlpatterns = [
    path("", create.create, name="create"),
    path("compose/", create.compose, name="compose"),
    path("presets/", presets.choose, name="presets"),
    path("presets/save/", presets.save, name="preset-save"),
    path("presets/<int:preset_id>/delete/", presets.delete, name="preset-delete"),
    path("new-prices/", my_work.new_prices, name="new-prices"),
    path("refresh/unfinished/", my_work.unfinished, name="refresh-unfinished"),
    path("resume/", site.resume, name="resume"),
    path("restored-jobs/", site.restored_jobs, name="restored-jobs"),
    path("refresh/", site.refresh, name="refresh"),
    path("refresh/board/", create.refresh, name="refresh-board"),
    path("refresh/jobs/<uuid:job_id>/", jobs.refresh, name="refresh-job"),
    path("jobs/<uuid:job_id>/", jobs.page, name="job"),
    path("jobs/<uuid:job_id>/timeline/", jobs.timeline, name="job-timeline"),
    path("jobs/<uuid:job_id>/check/", jobs.check, name="job-check"),
    path("jobs/<uuid:job_id>/cancel/", jobs.cancel, name="job-cancel"),
    path("jobs/<uuid:job_id>/again/", jobs.again, name="job-again"),
    path("jobs/<uuid:job_id>/consent/", jobs.consent, name="job-consent"),
    path("files/<uuid:asset_id>/", files.file, name="file"),
    path("files/<uuid:asset_id>/preview/", files.file, {"thumbnail": True}, name="preview"),
    path("files/<uuid:asset_id>/download/", files.file, {"download": True}, name="download"),
    path("files/<uuid:asset_id>/retry/", files.retry, name="file-retry"),
]
