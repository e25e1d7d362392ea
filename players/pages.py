"""The pages that links in mails lead to. Only a POST acts: mail scanners follow links."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from core.workloads import workload
from players import email_services
from players.models import MIN_PASSWORD_LENGTH

_BAD_LINK = "This link has expired, was already used, or was not copied whole. Ask for a new one."


def confirm(request: HttpRequest, token: str) -> HttpResponse:
    done = "Your address is confirmed."
    return _page(request, "Confirm my address", done, lambda: email_services.confirm(token))


def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    done = "You will get no more of these mails."
    return _page(request, "Unsubscribe", done, lambda: email_services.unsubscribe(token))


@workload("passwords")
def reset(request: HttpRequest, token: str) -> HttpResponse:
    password, action = request.POST.get("password", ""), "Set a new password"
    if len(password) < MIN_PASSWORD_LENGTH:
        context = {"action": action, "password_length": MIN_PASSWORD_LENGTH}
        status = 400 if request.method == "POST" else 200
        return render(request, "players/link.html", context, status=status)
    done = "Your password is changed, and you are signed out everywhere."
    return _page(request, action, done, lambda: email_services.reset_password(token, password))


def _page(request: HttpRequest, action: str, done: str, act: Callable[[], bool]) -> HttpResponse:
    if request.method != "POST":
        return render(request, "players/link.html", {"action": action})
    result, status = (done, 200) if act() else (_BAD_LINK, 400)
    return render(request, "players/link.html", {"action": action, "result": result}, status=status)


# The token in the path is the proof, so there is no cookie to forge a request with.
urlpatterns = [
    path(f"{view.__name__}/<str:token>", csrf_exempt(never_cache(view)))
    for view in (confirm, unsubscribe, reset)
]
