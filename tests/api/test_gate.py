"""Every way into a seat keeps to the same rules."""

from random import Random
from uuid import UUID

import pytest
from django.db import transaction

from games import selectors
from games.models import Game, Hand, Invitation, Removal
from games.policy.options import Options
from games.services.lobby import gate
from games.services.lobby.creation import new_game
from games.services.writing.writer import locked, save
from players.models import Block, Player
from tests.admin.conftest import Staff, game_url
from tests.support import at, ok, refused, start


@pytest.fixture
def rematch(anna, bram, cleo):
    """A private game of three that is over, and the rematch that Anna has opened."""
    old = start(anna, bram, cleo)
    for user in (bram, cleo):
        ok(user.post(at(old, "resign")))
    return old, ok(anna.post(at(old, "rematch")), 201)


def test_someone_dropped_from_a_private_rematch_cannot_ask_their_way_back(anna, bram, rematch):
    old, new = rematch
    ok(anna.patch(at(new), invite=["cleo"]))
    refused(bram.post(at(old, "rematch")), 403, "refused")
    refused(bram.get(at(new, "messages")), 404, "not_found")


def test_someone_dropped_can_still_be_given_the_code(anna, bram, rematch):
    _, new = rematch
    code = ok(anna.patch(at(new), invite=["cleo"]))["join_code"]
    assert ok(bram.post(at(new, "join"), code=code))["you"]["seat"] == 1


def test_someone_who_declined_a_rematch_may_change_their_mind(bram, rematch):
    old, new = rematch
    ok(bram.post(at(new, "leave")), 204)
    assert ok(bram.post(at(old, "rematch")))["id"] == new["id"]


def test_someone_removed_from_a_rematch_cannot_ask_their_way_back(anna, bram, rematch):
    old, new = rematch
    ok(anna.delete(at(new, "players/bram")), 204)
    refused(bram.post(at(old, "rematch")), 403, "refused")


def test_asking_for_a_rematch_never_seats_me_beside_someone_whom_i_block(anna, bram):
    old = start(anna, bram)
    ok(anna.post(at(old, "resign")))
    ok(anna.put("/me/blocks/bram"), 204)
    new = ok(bram.post(at(old, "rematch")), 201)
    refused(anna.post(at(old, "rematch")), 403, "refused")
    assert ok(bram.get(at(new)))["status"] == "open"


def test_a_preview_tells_only_a_removed_player_that_they_cannot_come_back(anna, bram, cleo):
    game = anna.create(players=3, visibility="public")
    ok(bram.post(at(game, "join")))
    ok(anna.delete(at(game, "players/bram")), 204)
    ok(anna.put("/me/blocks/cleo"), 204)
    assert [ok(each.post(at(game, "preview")))["removed"] for each in (bram, cleo)] == [True, False]
    ok(anna.patch(at(game), invite=["bram"]))
    assert not ok(bram.post(at(game, "preview")))["removed"]


def test_the_creator_cannot_invite_back_someone_whom_a_moderator_removed(anna, bram):
    game = anna.create(players=3, visibility="public")
    ok(bram.post(at(game, "join")))
    done = Staff("moderator", "Moderator").submit(game_url(game, "act/remove") + "?seat=1")
    assert done.endswith("done.")
    assert refused(anna.patch(at(game), invite=["bram"]), 403, "refused")["player"] == "bram"
    refused(bram.post(at(game, "join")), 403, "refused")


def random_table(random, players):
    """Rows written directly, so that combinations come up which take many requests to reach."""
    creator, *others = random.sample(players, len(players))
    matched = random.random() < 0.3
    hosted, reserved = not matched and random.random() < 0.3, random.random() < 0.3
    options = Options(4, visibility="public", seated=not hosted, seats_reserved=reserved)
    columns = {"creator": None if matched else creator, "matched": matched}
    with new_game(options, **columns) as loaded:
        game = loaded.game
    with new_game(Options(6), rematch=game) as before:
        earlier = before.game
    seated = [creator] * options.seated + [others.pop() for _ in range(random.randint(0, 2))]
    for where, who in ((game, seated), (earlier, random.sample(players, 3))):
        for seat, player in enumerate(who):
            Hand.objects.create(game=where, seat=seat, player=player, lives=5, reserve_left=0)
    for _ in range(0 if matched else random.randint(0, 4 - len(seated))):
        if others:
            Invitation.objects.create(game=game, player=others.pop())
    for player in others:
        if authority := random.choice([None, None, "uninvited", "creator", "staff"]):
            Removal.objects.create(game=game, player=player, authority=authority)
    return game.id, seated


def is_admitted(game_id: UUID, player: Player) -> bool:
    with transaction.atomic():
        with locked(game_id) as loaded:
            refusal = gate.try_to_admit(loaded, player.id)
            save(loaded)
        transaction.set_rollback(True)
    return refusal is None


def blocks_anyone(player, game_id):
    there = Hand.objects.filter(game=game_id).values_list("player", flat=True)
    creator = Game.objects.get(pk=game_id).creator_id
    return player.blocks.filter(blocked__in=[*there, creator]).exists()


def test_the_list_of_joinable_games_agrees_with_the_gate(clock):
    random = Random(26)
    players = [Player.objects.create_user(f"user{n}", None, is_bot=n == 0) for n in range(7)]
    for one, other in random.sample([(a, b) for a in players for b in players if a != b], 7):
        Block.objects.create(player=one, blocked=other)
    away = {"vacation_from": clock.now, "vacation_until": clock.after(60)}
    Player.objects.filter(username__in=["user1", "user2"]).update(**away)
    tables = [random_table(random, players) for _ in range(30)]
    verdicts = []
    for player in players:
        public = Game.objects.filter(visibility="public")
        listed = set(selectors.joinable(public, player.id).values_list("id", flat=True))
        for game_id, seated in tables:
            if player not in seated:
                verdicts.append(is_admitted(game_id, player))
                assert (game_id in listed) == (verdicts[-1] and not blocks_anyone(player, game_id))
    assert min(verdicts.count(True), verdicts.count(False)) > 30


def test_a_public_game_with_reserved_seats_is_watched_by_all_and_joined_by_few(anna, bram, cleo):
    game = anna.create(players=3, visibility="public", seats_reserved=True)
    assert cleo.view(game)["seats_reserved"]
    refused(cleo.post(at(game, "join")), 409, "game_full")
    assert ok(anna.patch(at(game), invite=["bram"]))["seats_reserved"]
    ok(bram.post(at(game, "join")))
    ok(anna.patch(at(game), seats_reserved=False))
    assert ok(cleo.post(at(game, "join")))["status"] == "active"


def test_a_rematch_can_be_rearranged_and_stay_reserved(anna, rematch):
    assert ok(anna.patch(at(rematch[1]), invite=["bram"], seats_reserved=True))["seats_reserved"]


def test_whoever_is_left_out_by_an_early_start_is_told(anna, bram):
    game = anna.create(players=3, invite=["bram"], bots=["steady"])
    ok(anna.post(at(game, "start")))
    assert [item["type"] for item in ok(bram.get("/me/feed"))["results"]] == ["invited", "removed"]


def test_only_the_creators_invitation_seats_me_beside_someone_who_blocks_me(anna, bram, cleo):
    game = anna.create(players=3, visibility="public")
    ok(bram.post(at(game, "join")))
    ok(bram.put("/me/blocks/cleo"), 204)
    refused(cleo.post(at(game, "join")), 403, "refused")
    ok(anna.patch(at(game), invite=["cleo"]))
    ok(cleo.post(at(game, "join")))


@pytest.mark.parametrize("blocked", ["anna", "bram"])
def test_a_game_with_someone_whom_i_block_is_not_offered_but_is_open(blocked, anna, bram, cleo):
    game = anna.create(players=3, visibility="public", seated=False)
    ok(bram.post(at(game, "join")))
    ok(cleo.put(f"/me/blocks/{blocked}"), 204)
    assert cleo.all("/games?joinable=true") == []
    ok(cleo.post(at(game, "join")))
