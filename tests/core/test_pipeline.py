"""Statements that share a round trip."""

import pytest
from django.db import DataError, NotSupportedError, OperationalError, connection, transaction

from core import sql
from core.postgres.pipeline import Pipeline
from games.models import Move
from players.models import Player
from tests.support import at, ok, start

pytestmark = pytest.mark.usefixtures("transactional_db")

RENAME = ("UPDATE players_player SET username = %s", ["renamed"])


def test_a_move_takes_three_round_trips(anna, bram, monkeypatch, django_assert_num_queries):
    game, trips, exchange = start(anna, bram, hands=["1 2", "1 2"]), [], Pipeline._exchange
    monkeypatch.setattr(
        Pipeline, "_exchange", lambda *sent: trips.append(len(sent[1])) or exchange(*sent)
    )
    with django_assert_num_queries(2):  # Django notes a BEGIN and a COMMIT, and sends neither
        ok(anna.post(at(game, "moves"), card="1", version=game["version"]), 201)
    assert trips == [1, 3, 2]  # the token; begin, lock and read; save and commit


def test_a_move_inside_a_wider_transaction_is_undone_with_it(anna, bram):
    game = start(anna, bram)
    with transaction.atomic():
        ok(anna.play(game), 201)
        transaction.set_rollback(True)
    assert Move.objects.count() == 1


def test_nothing_is_committed_after_a_statement_that_fails(anna):
    with pytest.raises(DataError), transaction.atomic():
        sql.together(RENAME, ("SELECT 1 / %s", [0]), sql.COMMIT)
    assert Player.objects.get().username == "anna"
    assert sql.together(("SELECT 1 / %s", [1]), ("SELECT %(a)s || '%%' || %(a)s", {"a": "é"})) == [
        [(1,)],
        [("é%é",)],
    ]


def test_more_than_a_socket_holds_goes_both_ways():
    text = "x" * 3_000_000
    assert sql.together(*[("SELECT %s::text", [text])] * 2) == [[(text,)]] * 2


def test_a_connection_that_ends_midway_is_reported_and_replaced(anna):
    ending = ("SELECT pg_terminate_backend(pg_backend_pid())", ())
    with pytest.raises(OperationalError) as caught, transaction.atomic():
        sql.together(RENAME, ending, sql.COMMIT)
    assert sql.lost_connection(caught.value)
    assert Player.objects.get().username == "anna"


def test_a_statement_whose_result_has_changed_type_fails_only_once():
    with connection.cursor() as cursor:
        cursor.execute("CREATE TEMPORARY TABLE changing AS SELECT 1 AS n")
        assert sql.rows("SELECT n FROM changing", []) == [(1,)]
        cursor.execute("ALTER TABLE changing ALTER n TYPE text")
    with pytest.raises(NotSupportedError):
        sql.rows("SELECT n FROM changing", [])
    assert sql.rows("SELECT n FROM changing", []) == [("1",)]
