from django.db import Error
from django.http import HttpResponse

from core.api.responses import as_problem, json_response
from core.api.view import ApiView
from core.problems import Problem
from games.models import Hand
from games.present import games as present
from games.selectors import is_visible, no_such_game
from games.table import Table


class GameView(ApiView):
    def own_hand(self, table: Table) -> Hand | None:
        return None if "as" in self.query else table.hand_of(self.reader_id)

    def show(self, table: Table, status: int = 200) -> HttpResponse:
        return json_response(present.view(table, self.own_hand(table)), status)


class OneGameView(GameView):
    """A route under /games/{id}. To an outsider a private game is a 404, whatever else is wrong."""

    hidden_codes = {"invalid", "malformed_json", "missing_scope"}

    def problem_for(self, error: Exception) -> Problem:
        problem, game_id = as_problem(error), self.kwargs["id"]
        try:
            if self._would_betray_the_game(problem) and not is_visible(game_id, self.reader_id):
                return no_such_game()
        except Error as database_error:
            return as_problem(database_error)
        return problem

    def _would_betray_the_game(self, problem: Problem) -> bool:
        code = problem.code
        signed_out = code == "not_authenticated" and not self.request.headers.get("Authorization")
        return signed_out or code in self.hidden_codes
