from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from jobs.engine.watch import cue
from jobs.models import Job
from jobs.sume import webhooks

LARGEST_BODY = 256 * 1024


@csrf_exempt
@require_POST
def receive(request: HttpRequest) -> HttpResponse:
    """A delivery is only a cue to read the job, so it does not matter whether, when or how often it comes."""
    if not settings.SUME_WEBHOOK_SECRET:
        return HttpResponse(status=404)
    body = request.read(LARGEST_BODY + 1)
    if len(body) > LARGEST_BODY:
        return HttpResponse(status=413)
    if not webhooks.is_authentic(body, request.headers, settings.SUME_WEBHOOK_SECRET):
        return HttpResponse(status=401)
    cue(Job.objects.at_sume().filter(sume_job_id=webhooks.job_named_in(body)))
    return HttpResponse(status=204)
