"""The admin's front page, its login and its password change."""

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from core.client_address import client_address
from core.problems import Problem
from core.wording import duration
from core.workloads import workload
from games import statistics
from games.models import Heartbeat
from players.models import Token
from players.services import count_guess


def overview(request: HttpRequest) -> HttpResponse:
    if not request.user.has_perm("games.view_game"):
        return admin.site.index(request)
    found = statistics.gather()
    most = max(*found.moves_by_hour.values(), 1)
    context = {
        "figures": found,
        "sweep_is_late": found.sweep_age is None or found.sweep_age > Heartbeat.STALE_AFTER.seconds,
        "backup_age": found.backup_age is not None and duration(found.backup_age),
        "most": most,
        "bars": [(hour, n, round(100 * n / most)) for hour, n in found.moves_by_hour.items()],
    }
    return admin.site.index(request, context)


@workload("passwords")
def login(request: HttpRequest) -> HttpResponse:
    """Guesses here and at `POST /tokens` come out of the same budgets."""
    try:
        if request.method == "POST":
            count_guess(request.POST.get("username", ""), client_address(request))
    except Problem as problem:
        context = {**admin.site.each_context(request), "seconds": problem.retry_after}
        response = render(request, "admin/games/too_many_logins.html", context, status=429)
        response["Retry-After"] = str(problem.retry_after)
        return response
    return admin.site.login(request)


def change_password(request: HttpRequest) -> HttpResponse:
    response = admin.site.password_change(request)
    if response.status_code == 302:  # it was changed
        Token.objects.filter(player=request.user.pk).delete()
    return response


urlpatterns = [
    path("", admin.site.admin_view(overview)),
    path("login/", login),
    path("password_change/", admin.site.admin_view(change_password)),
]
