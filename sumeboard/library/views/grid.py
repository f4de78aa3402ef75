"""The Library page."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from sumeboard.accounts.actor import Actor
from sumeboard.library.filter_bar import FilterBar
from sumeboard.library.grid import Grid
from sumeboard.shell import shell_regions
from sumeboard.web.live import changes, refresh_view


@login_required
@never_cache
@require_GET
def library(request: HttpRequest) -> HttpResponse:
    actor = Actor.of(request)
    grid = Grid(actor, request.GET)
    return render(request, "library/grid.html", {"grid": grid, "bar": FilterBar(actor, grid.filters)})


@refresh_view
def refresh(request: HttpRequest) -> HttpResponse:
    actor = Actor.of(request)
    grid = Grid(actor, request.GET)
    shelves = FilterBar(actor, grid.filters).shelves()
    return changes(request, [*shell_regions(request), shelves, *grid.regions()], busy=grid.busy)
