from django.conf import settings
from django.contrib import admin
from django_q import admin as queue_admin

from jobs.admin import catalogue, files, jobs, workers

__all__ = ["catalogue", "files", "jobs", "workers"]

admin.site.site_header = admin.site.site_title = "Sumeboard admin"
admin.site.enable_nav_sidebar = False  # The lists need its width.
if settings.SUME_SANDBOX:
    admin.site.site_header = "Sumeboard admin · Sandbox"
    admin.site.index_title = "Practice data: nothing here is sent to Sume or charged"

# django-q2's own pages can enqueue or schedule any Python function.
admin.site.unregister([queue_admin.Schedule, queue_admin.Success, queue_admin.Failure, queue_admin.OrmQ])
