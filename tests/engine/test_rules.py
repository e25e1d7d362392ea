import pytest

from games.engine import CardNotInHand, NotYourTurn, Rules, TotalExceeded, leave, play
from games.engine.scoring import end_reason, places
from games.engine.view import event_view, seat_view
from tests.engine.positions import position


def types(outcome):
    return [event["type"] for event in outcome.events]


def test_a_number_may_reach_21_but_not_pass_it():
    table = position(total=19, hands=["2 4 skip", "0"])
    assert seat_view(table, 0).legal == ("2", "skip")
    assert play(table, 0, "2").state.total == 21
    with pytest.raises(TotalExceeded, match="The total is 19, so a 4 would make 23"):
        play(table, 0, "4")


def test_only_the_player_on_turn_plays_and_only_from_their_hand():
    table = position(hands=["1", "2"])
    with pytest.raises(NotYourTurn):
        play(table, 1, "2")
    with pytest.raises(CardNotInHand):
        play(table, 0, "2")


def test_a_player_with_no_legal_card_busts_and_keeps_their_hand():
    after = play(position(hands=["total21 1", "3 4", "5"]), 0, "total21").state
    assert (after.lives, after.total, after.turn, after.hands[1]) == ((3, 2, 3), 0, 2, ("3", "4"))


def test_killer_as_last_card_can_cost_two_lives():
    table = position(total=12, hands=["killer", "3 5", "0 7"], lives=[2, 3, 3])
    assert play(table, seat=0, card="killer").state.lives == (2, 1, 2)


def test_total0_does_not_answer_the_killer():
    assert play(position(hands=["killer 1", "total0"]), 0, "killer").state.lives == (3, 2)


def test_a_killer_puts_players_out_before_the_round_end_it_causes():
    table = position(hands=["killer", "3", "4", "0 1"], lives=[1, 1, 1, 1])
    assert places(play(table, 0, "killer").state) == [1, 3, 3, 2]


def test_draws_go_clockwise_whatever_the_direction():
    table = position(hands=["draw1 0", "0", "0"], pile="6 7", clockwise=False)
    after = play(table, 0, "draw1").state
    assert (after.hands[1], after.hands[2], after.turn) == (("0", "6"), ("0", "7"), 2)


def test_a_round_gets_only_one_new_pile():
    table = position(hands=["draw2 0", "0"], pile="", discards=("5", "5"), pile_renewed=True)
    assert play(table, 0, "draw2").events[1] == {
        "type": "cards_drawn", "seat": 1, "count": 0, "cards": [],
    }  # fmt: skip


def test_reverse_changes_nothing_once_two_are_left():
    outcome = play(position(hands=["reverse 1", "", "2"], lives=[1, 0, 1]), 0, "reverse")
    assert types(outcome) == ["card_played", "turn_started"]
    assert outcome.state.clockwise


@pytest.mark.parametrize(("clockwise", "next_seat"), [(True, 3), (False, 1)])
def test_a_leavers_turn_goes_to_the_next_player(clockwise, next_seat):
    table = position(hands=["1", "1", "1", "1"], turn=2, total=9, clockwise=clockwise)
    after = leave(table, 2, "removed").state
    assert (after.turn, after.total) == (next_seat, 9)


def test_leaving_off_turn_starts_no_turn():
    assert types(leave(position(hands=["1", "1", "1"]), 1, "resigned")) == ["player_eliminated"]


def test_a_quick_game_says_how_it_ended():
    table = position(hands=["1", "2"], lives=[1, 1], mode="quick")
    assert end_reason(play(table, 0, "1").state) == "first_out"
    assert end_reason(leave(table, 0, "resigned").state) == "last_alive"


@pytest.mark.parametrize(
    "options", [{"players": 7}, {"lives": 0}, {"lives": True}, {"mode": "x"}, {"ruleset": 2}]
)
def test_options_out_of_range_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        Rules(**{"players": 2, **options})


def test_an_event_shows_only_listed_fields_and_the_readers_own_cards():
    event = {"type": "hands_redealt", "hand_sizes": [1, 1], "hands": [["1"], ["2"]], "pile": ["7"]}
    assert event_view(event, 1) == {
        "type": "hands_redealt", "hand_sizes": [1, 1], "hands": [None, ["2"]],
    }  # fmt: skip


def test_a_printed_state_holds_no_secret():
    printed = repr(position(hands=["killer", "redeal"], pile="total21"))
    assert "total=" in printed
    assert not any(secret in printed for secret in ("killer", "redeal", "total21", "seed"))
