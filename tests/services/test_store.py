"""The hand-written SQL must read and write just what the ORM would."""

import uuid

from django.forms.models import model_to_dict

from games import store
from games.models import Game, Hand, Move
from games.services import turns
from games.services.writer import locked
from tests.support import ok, start


def columns(row):
    values = {field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields}
    return {name: (value, isinstance(value, str)) for name, value in values.items()}


def assert_stored(table):
    assert columns(table.game) == columns(Game.objects.get(pk=table.game.id))
    stored = Hand.objects.filter(game=table.game.id).order_by("seat")
    assert list(map(columns, table.hands)) == list(map(columns, stored))


def test_a_table_is_read_as_the_orm_reads_it(anna, bram):
    ok(anna.patch("/me", quiet_hours={"from": "23:00", "to": "08:00"}))
    game = start(anna, bram, bots=["steady"], clock={"reserve_seconds": 5})
    table = store.read(uuid.UUID(game["id"]))
    assert table.game.turn_breaks
    assert_stored(table)
    assert [table.name_of(hand) for hand in table.hands] == ["anna", None, "bram"]


def test_all_that_a_move_changes_is_stored(anna, bram):
    game = start(anna, bram, hands=["draw2", "1"])
    with locked(uuid.UUID(game["id"])) as table:
        turns.play(table, table.hands[0], "draw2", "player")
    assert_stored(table)
    stored = Move.objects.get(number=2)
    assert model_to_dict(stored, exclude=["id"]) == model_to_dict(
        table.new_moves[0], exclude=["id"]
    )


def test_an_unknown_game_is_none(db):
    assert store.read(uuid.uuid4()) is None
    assert store.lock(uuid.uuid4()) is None
