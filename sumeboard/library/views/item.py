from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse

from sumeboard.web.problems import Unavailable


@login_required
def page(request: HttpRequest, asset_id: UUID) -> HttpResponse:
    raise Unavailable("This page is not built yet.")
