from functools import partial

import pytest

from harness.client import PASSWORD
from players.models import InviteCode, Player
from tests.support import User, at, bad_field, ok, refused, start, together


def register(name, **more):
    return User().post("/players", username=name, password=PASSWORD, **more)


def is_usable(code):
    return ok(User().post("/invite-codes/check", code=code))["usable"]


def test_a_code_lets_in_as_many_as_it_says_for_14_days(clock, anna, nobody, settings):
    settings.REGISTRATION = "invite"
    assert ok(nobody.get("/service"))["registration"] == "invite"
    made = ok(anna.post("/me/invite-codes", uses=3), 201)
    assert made["code"] not in f"{anna.all('/me/invite-codes')} {list(InviteCode.objects.values())}"
    for wrong in ({}, {"invite_code": "nonsense"}):
        refused(register("anna", **wrong), 403, "registration_closed")
    refused(register("anna", invite_code=made["code"]), 409, "username_taken")
    ok(register("bram", invite_code=f" {made['code'].upper()} "), 201)
    assert [code["uses_left"] for code in anna.all("/me/invite-codes")] == [2]
    clock.wait(14 * 86400)
    refused(register("cleo", invite_code=made["code"]), 403, "registration_closed")
    assert bad_field(anna.post("/me/invite-codes", uses=11)) == "uses"


def test_a_code_for_one_lets_one_of_many_in_at_once(transactional_db, anna, settings):
    settings.REGISTRATION = "invite"
    code = ok(anna.post("/me/invite-codes"), 201)["code"]
    answers = together(*(partial(register, f"friend{n}", invite_code=code) for n in range(6)))
    assert sorted(answer.status_code for answer in answers) == [201] + [403] * 5


@pytest.mark.parametrize("because", ["deleted", "its owner is suspended", "closed"])
def test_a_code_stops_working(anna, bram, settings, because):
    settings.REGISTRATION = "closed" if because == "closed" else "invite"
    made = ok(anna.post("/me/invite-codes"), 201)
    refused(bram.delete(f"/me/invite-codes/{made['id']}"), 404, "not_found")
    if because == "deleted":
        ok(anna.delete(f"/me/invite-codes/{made['id']}"), 204)
    Player.objects.update(is_active="suspended" not in because)
    assert not is_usable(made["code"])
    refused(register("cleo", invite_code=made["code"]), 403, "registration_closed")


def test_a_code_can_be_checked_and_its_owner_can_make_it_go_further(anna, bram, settings):
    settings.REGISTRATION = "invite"
    made = ok(anna.post("/me/invite-codes"), 201)
    path, code = f"/me/invite-codes/{made['id']}", made["code"]
    assert (is_usable(f" {code.upper()} "), is_usable("nonsense")) == (True, False)
    refused(bram.patch(path, uses_left=2), 404, "not_found")
    assert bad_field(anna.patch(path, uses_left=11)) == "uses_left"
    assert ok(anna.patch(path, uses_left=2))["uses_left"] == 2
    for name in ("cleo", "dirk"):
        ok(register(name, invite_code=code), 201)
    assert not is_usable(code)
    refused(anna.patch(path, uses_left=1), 404, "not_found")


@pytest.mark.parametrize("registration", ["invite", "closed"])
def test_a_private_server_shows_the_signed_out_no_game_or_player(
    anna, bram, nobody, settings, registration
):
    public, private = start(anna, bram, visibility="public"), anna.create(players=2)
    ok(anna.post(at(public, "resign")))
    settings.REGISTRATION = registration
    routes = (at(public, route) for route in ("", "moves", "record", "stream"))
    for path in ("/games", "/players/anna", *routes):
        refused(nobody.get(path), 401, "not_authenticated")
    refused(nobody.post(at(public, "preview")), 401, "not_authenticated")
    assert ok(nobody.post(at(private, "preview"), code=private["join_code"]))["creator"] == "anna"
    assert ok(bram.get("/players/anna"))["staff"] is False
    ok(nobody.get("/rules"))
