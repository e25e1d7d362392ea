"""The admin offers only what it will then accept, and says why it leaves the rest out."""

import re

from notifications import outbox
from notifications.models import Notice
from players.models import Player
from tests.admin.conftest import Staff, game_url, player_url
from tests.support import at, ok, start


def test_nothing_is_offered_about_an_opponents_account_or_app(moderator, anna, bram):
    app = ok(bram.post("/apps", name="Shark"), 201)
    start(anna, bram)
    pages = (player_url(bram), f"/admin/players/app/{app['client_id']}/change/")
    offers = [
        re.findall(r"/(rename|suspend|remove)/", "".join(map(staff.page, pages)))
        for staff in (moderator, Staff("anna", "Moderator"))
    ]
    assert offers == [["rename", "suspend", "remove"], []]
    assert "playing a game with them" in Staff("anna", "Moderator").page(pages[0])


def test_the_creator_of_an_open_game_cannot_be_chosen_for_removal(moderator, anna, bram):
    game = anna.create(players=3, invite=["bram"])
    ok(bram.post(at(game, "join")))
    assert re.findall(r"&amp;seat=(\d)", moderator.page(game_url(game))) == ["1"]


def test_only_a_notice_that_would_be_sent_can_be_resent(moderator, anna, bram):
    Player.objects.filter(pk=anna.id).update(email="anna@example.org", email_confirmed=True)
    game = start(anna, bram)
    outbox.create_pending_deliveries()
    page = moderator.page(game_url(game))
    turn = Notice.objects.get(player=anna.id, type="your_turn")
    assert re.findall(r"notice_id=(\d+)", page) == [str(turn.pk)]
    assert re.search(r"anna</strong>: game started .*\s.*never mailed", page)


def test_a_report_offers_only_the_outcomes_that_this_moderator_may_choose(anna, bram, cleo):
    body = {"player": "bram", "reason": "name", "game_id": start(anna, bram, cleo)["id"]}
    url = f"/admin/games/report/{ok(anna.post('/reports', **body), 201)['id']}/change/"
    pages = [Staff(name, "Moderator").page(url) for name in ("colleague", "anna", "cleo")]
    offers = [re.findall(r'<option value="(\w+)"', page) for page in pages]
    assert offers == [["acted", "dismissed"], ["dismissed"], []]
    assert "ask a colleague" in pages[2]
