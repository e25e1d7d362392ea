"""The admin's pages for players' reports. Staff never see a report about themselves."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.text import Truncator

from backoffice.admin.base import ReadOnlyAdmin, staff_of
from backoffice.admin.forms import ReasonForm, confirm, staff_with
from backoffice.admin.search import ByWord, games_matching, players_matching
from backoffice.services.player_moderation import close_report, why_not_close
from backoffice.services.privacy import HANDLES_REPORTS, closing_of, reports_for
from games.models import Game, Report


class OutcomeForm(ReasonForm):
    outcome = forms.ChoiceField(choices=[("acted", "Acted on it"), ("dismissed", "Dismissed it")])


class DismissalForm(OutcomeForm):
    """For one's own report, which one cannot uphold."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["outcome"].widget.choices = [("dismissed", "Dismissed it")]


class ByState(ByWord):
    title = parameter_name = "state"
    words = ("open", "acted", "dismissed")

    def narrow(self, rows: Any, word: str) -> Any:
        return rows.filter(closed_at=None) if word == "open" else rows.filter(outcome=word)


class ByReason(ByWord):
    title = parameter_name = "reason"
    words = Report.REASONS


@admin.register(Report)
class ReportAdmin(ReadOnlyAdmin):
    list_display = ("created_at", "player", "reason", "reporter", "game", "excerpt", "state")
    list_filter = (ByState, ByReason)
    lookups = ("state", "reason")
    search_fields = ("text",)
    search_help_text = "A username, a game's id or name, or part of the text."
    ordering = ("-created_at",)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm(HANDLES_REPORTS)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Report]:
        return reports_for(staff_of(request))

    def search(self, request: HttpRequest, queryset: Any, term: str) -> Any:
        people, games = players_matching(term), Game.objects.filter(games_matching(term))
        match = Q(player__in=people) | Q(reporter__in=people) | Q(game__in=games)
        return queryset.filter(match | Q(text__icontains=term))

    @admin.display(description="text")
    def excerpt(self, report: Report) -> str:
        return Truncator(report.text).chars(80)

    @admin.display
    def state(self, report: Report) -> str:
        return report.outcome or "open"

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kw: Any
    ) -> HttpResponse:
        staff = staff_with(request, HANDLES_REPORTS)
        if not (report := self.get_object(request, object_id)):
            raise Http404("There is no such report.")
        # A POST to a closed report still goes to the form, so that the second request of a double
        # click reports the success of the first.
        refusal = not report.closed_at and why_not_close(staff, report, "dismissed")
        if (report.closed_at or refusal) and request.method != "POST":
            about = {"report": report, "closing": closing_of(report), "refusal": refusal}
            context = self.context(request, str(report), **about)
            return render(request, "admin/backoffice/read_report.html", context)

        def perform(outcome: str, reason: str, form_id: UUID | None) -> None:
            close_report(staff, report, outcome, reason, form_id)

        page = (
            "Close the report",
            render_to_string("admin/backoffice/report.html", {"report": report}),
        )
        form = DismissalForm if why_not_close(staff, report, "acted") else OutcomeForm
        return confirm(self, request, page, form, perform, redirect("admin:index"))
