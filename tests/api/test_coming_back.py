from datetime import datetime

import pytest

from tests.support import at, bad_field, ok, refused, start

ONES = "1 1 1 1"
DAY = 86400


def seen(user, game):
    return user.view(game)["you"]["seen_version"]


def ids(user, query):
    return [game["id"] for game in user.all(f"/me/games?{query}")]


def test_seen_only_rises_by_a_mark_or_a_card_played_by_hand(anna, bram, cleo):
    game = start(anna, bram, hands=[ONES, ONES], visibility="public")
    ok(bram.put(at(game, "orders"), play_forced=True))
    assert [seen(anna, game), seen(anna, game)] == [0, 0]
    ok(anna.play(game), 201)
    assert [seen(anna, game), seen(bram, game)] == [2, 0]
    for version in (3, 3, 1):
        ok(anna.put(at(game, "seen"), version=version), 204)
        assert seen(anna, game) == 3
    assert bad_field(anna.put(at(game, "seen"), version=4)) == "version"
    refused(cleo.put(at(game, "seen"), version=1), 403, "not_seated")
    refused(anna.with_scopes("read").put(at(game, "seen"), version=1), 403, "missing_scope")


def test_marking_changes_the_own_view_and_nothing_that_another_can_read(anna, bram, nobody):
    game = start(anna, bram, visibility="public")

    def read(user):
        answer = user.get(at(game))
        return answer["ETag"], answer.content, user.get("/me/feed").content

    before = [read(user) for user in (anna, bram, nobody)]
    ok(anna.put(at(game, "seen"), version=1), 204)
    after = [read(user) for user in (anna, bram, nobody)]
    assert (after[0][0] != before[0][0], after[1:]) == (True, before[1:])


def test_updated_at_follows_seats_moves_and_the_end_but_not_orders(clock, anna, bram):
    game = anna.create(players=3, visibility="public")
    assert game["updated_at"] == game["created_at"]
    assert datetime.fromisoformat(game["expires_at"]) == clock.after(14 * DAY)
    for user, method, route, counts in (
        (bram, "POST", "join", True),
        (bram, "POST", "join", False),
        (anna, "POST", "start", True),
        (bram, "PUT", "orders", False),
        (anna, "POST", "resign", True),
    ):
        clock.wait(10)
        ok(user.send(method, at(game, route)))
        assert (datetime.fromisoformat(anna.view(game)["updated_at"]) == clock.now) == counts
    assert anna.view(game)["expires_at"] is None


def test_a_links_code_shows_a_preview_to_anyone_and_no_more(anna, bram, nobody):
    game = anna.create(players=2, name="Sunday game")
    shown = {name: game[name] for name in ("name", "creator", "rules", "clock", "status")}
    shown |= {"free_seats": 1, "removed": False}
    assert ok(nobody.post(at(game, "preview"), code=game["join_code"].upper())) == shown
    for wrong in ({}, {"code": ""}, {"code": "é" * 16}):
        refused(nobody.post(at(game, "preview"), **wrong), 404, "not_found")
    ok(bram.post(at(game, "join"), code=game["join_code"]))
    assert ok(nobody.post(at(game, "preview"), code=game["join_code"]))["status"] == "active"


def test_a_resigned_game_is_not_among_those_that_one_is_playing(anna, bram, cleo):
    left, kept, waiting = start(anna, bram, cleo), start(anna, bram), anna.create(players=2)
    view = ok(anna.post(at(left, "resign")))
    assert [seat["out_by"] for seat in view["seats"]] == ["resigned", None, None]
    assert (ids(anna, "playing=true"), len(ids(bram, "playing=true"))) == ([kept["id"]], 2)
    assert ids(anna, "status=Open,%20finished") == [waiting["id"]]
    assert len(ids(anna, "status=open,active")) == 3
    assert bad_field(anna.get("/me/games?status=open,over")) == "status"


def test_games_can_be_listed_by_their_latest_activity(clock, anna, bram):
    games = []
    for _ in range(3):
        games.append(start(anna, bram)["id"])
        clock.wait(1)
    ok(anna.post(f"/games/{games[0]}/resign"))
    assert ids(anna, "order=activity&limit=1") == [games[0], games[2], games[1]]


@pytest.mark.parametrize("limit", [1, 2, 3])
def test_paging_what_waits_misses_no_game_when_a_vacation_ends(clock, anna, limit):
    games = [
        start(anna, bots=["steady"], clock={"turn_seconds": days * DAY, "breaks": days < 5})["id"]
        for days in range(1, 9)
    ]
    ok(anna.put("/me/vacation", days=20))
    first = ok(anna.get(f"/me/games?my_turn=true&limit={limit}"))
    clock.wait(1)
    ok(anna.delete("/me/vacation"), 204)
    assert {game["id"] for game in first["results"] + anna.all(first["next"])} == set(games)
    assert ids(anna, f"my_turn=true&limit={limit}") == games


def test_a_common_password_is_pointed_out(nobody):
    answers = [ok(nobody.post("/password/check", password=p)) for p in ("Password1", "five lives")]
    assert answers == [{"common": True}, {"common": False}]
