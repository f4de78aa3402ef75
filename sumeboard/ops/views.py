from django.db import Error as DatabaseFault
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from jobs.engine import workers


@require_safe
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        status = "ok" if workers.workers_alive() else "workers_stopped"
    except DatabaseFault:
        status = "database_unreachable"
    return JsonResponse({"status": status}, status=200 if status == "ok" else 503)
