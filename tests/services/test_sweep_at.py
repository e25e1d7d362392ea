"""A move changes no index of the games' table, and the sweep still finds every clock."""

from datetime import timedelta

from django.db import connection

from games.models import Game
from tests.support import ok, start

HEAP_ONLY = """SELECT n_tup_upd, n_tup_hot_upd FROM pg_stat_xact_user_tables
               WHERE relname = 'games_game'"""


def updates():
    with connection.cursor() as cursor:
        cursor.execute(HEAP_ONLY)
        return cursor.fetchone()


def play(game, *players):
    ok(players[game["turn"]["seat"]].play(game), 201)


def test_an_ordinary_move_is_a_heap_only_update(clock, anna, bram):
    game = start(anna, bram)
    clock.wait(60)
    all_before, heap_only_before = updates()
    play(game, anna, bram)
    assert updates() == (all_before + 1, heap_only_before + 1)


def test_no_long_column_lies_between_those_that_every_move_changes(db):
    """PostgreSQL would log it with each move."""
    with connection.cursor() as cursor:
        columns = connection.introspection.get_table_description(cursor, "games_game")
    order = [column.name for column in columns]
    changing = [order.index(name) for name in ("version", "revision", "total", "updated_at")]
    assert {"name", "notes", "pile", "seed"}.isdisjoint(order[min(changing) : max(changing)])


def test_the_sweep_puts_off_a_game_that_has_moved_on_and_comes_back_for_it(clock, anna, bram):
    game = start(anna, bram, clock={"turn_seconds": 60})
    first = Game.objects.get().deadline
    clock.wait(30)
    play(game, anna, bram)
    assert Game.objects.get().sweep_at == first
    clock.wait(31)
    clock.sweep()
    assert Game.objects.values_list("version", "sweep_at").get() == (2, clock.after(29))
    clock.wait(30)
    clock.sweep()
    assert Game.objects.get().version == 3


def test_a_deadline_that_is_written_directly_brings_the_sweep_forward(clock, anna, bram):
    start(anna, bram)
    Game.objects.update(deadline=clock.now + timedelta(seconds=5))
    assert Game.objects.get().sweep_at == clock.after(5)
