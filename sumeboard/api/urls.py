from django.urls import URLPattern, path, re_path

from sumeboard.api import errors
from sumeboard.api.api import api

routes, application, namespace = api.urls
for route in routes:
    if isinstance(route, URLPattern):
        route.callback = errors.explain_wrong_method(route.callback)

urlpatterns = [
    path("", (routes, application, namespace)),
    re_path("", errors.no_such_route),
]
