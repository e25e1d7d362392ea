import pytest

from harness.client import PASSWORD
from tests.support import at, bad_field, ok, start

pytestmark = pytest.mark.usefixtures("transactional_db")


def mark(user):
    assert ok(user.patch("/me", bot=True, password=PASSWORD))["bot"]


def test_marking_an_account_takes_the_password_and_shows_for_good(anna, bram):
    game = start(anna, bram)
    before = bram.get(at(game))["ETag"]
    assert bad_field(anna.patch("/me", bot=True)) == "password"
    mark(anna)
    assert bad_field(anna.patch("/me", bot=False, password=PASSWORD)) == "bot"
    assert ok(bram.get("/players/anna"))["bot"]
    seats = ok(bram.get(at(game), If_None_Match=before))["seats"]
    assert [seat["bot_account"] for seat in seats] == [True, False]


def test_matching_keeps_programs_and_people_apart(anna, bram, cleo):
    people = ok(anna.post("/match", players=3), 201)
    ok(bram.post("/match", players=3))
    mark(bram)
    assert [seat["player"] for seat in anna.view(people)["seats"] if seat["player"]] == ["anna"]
    assert bram.post(at(people, "join")).status_code == 403
    programs = ok(bram.post("/match", players=3), 201)
    mark(cleo)
    assert ok(cleo.post("/match", players=3))["id"] == programs["id"]
