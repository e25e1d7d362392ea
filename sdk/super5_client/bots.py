"""Playing an account's games with a function `choose(view)`, as `super5 arena` does offline."""

import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import partial

from super5_client.client import Client, until_answered
from super5_client.transport import log
from super5_client.types import Event, Game

GAMES_REMEMBERED = 1000


@dataclass(frozen=True, slots=True)
class Rules:
    players: int
    mode: str
    lives: int
    hand_size: int
    ruleset: int
    deck: tuple[int, ...] | None  # a house deck's counts, in deck order
    counts: Mapping[str, int] = field(repr=False)  # of each card, in any deck


@dataclass(frozen=True, slots=True)
class View:
    """A position as the player on turn sees it."""

    rules: Rules
    seat: int
    hand: tuple[str, ...]
    legal: tuple[str, ...]
    total: int
    clockwise: bool
    lives: tuple[int, ...]
    hand_sizes: tuple[int, ...]
    discards: tuple[str, ...]  # bottom first
    pile_size: int
    events: tuple[Event, ...] = field(repr=False)  # this round's, as this seat saw them


Bot = Callable[[View], str]


class BotError(Exception):
    """The bot raised, or chose a card that it may not play."""


class Views:
    """Makes a bot's view from the API's. It fetches each move once."""

    def __init__(self, client: Client) -> None:
        self._client = client
        cards = until_answered(client.get_rules)["cards"]
        self._standard_deck = {card["card"]: card["count"] for card in cards}
        self._rounds: dict[str, tuple[int, tuple[Event, ...]]] = {}  # by game: version and events

    def of(self, game: Game) -> View:
        you, rules = game["you"], game["rules"]
        assert you, "Only a seated player has a view."
        deck = rules.get("deck")
        return View(
            rules=Rules(
                rules["players"],
                rules["mode"],
                rules["lives"],
                rules["hand_size"],
                rules["ruleset"],
                tuple(deck.values()) if deck else None,
                deck or self._standard_deck,
            ),
            seat=you["seat"],
            hand=tuple(you["hand"]),
            legal=tuple(you["legal"]),
            total=game["total"] or 0,
            clockwise=game["direction"] == "clockwise",
            lives=tuple(seat["lives"] for seat in game["seats"]),
            hand_sizes=tuple(seat["cards"] for seat in game["seats"]),
            discards=tuple(game["discards"]),
            pile_size=game["pile_size"] or 0,
            events=until_answered(partial(self._events, game)),
        )

    def _events(self, game: Game) -> tuple[Event, ...]:
        version, events = self._rounds.pop(game["id"], (0, ()))
        if version > game["version"]:  # the service was restored from a backup
            version, events = 0, ()
        for move in self._client.list_moves(game["id"], after=version, limit=200):
            for event in move["events"] if move["number"] <= game["version"] else ():
                events = (event,) if event["type"] == "round_started" else (*events, event)
        self._rounds[game["id"]] = (game["version"], events)
        if len(self._rounds) > GAMES_REMEMBERED:
            del self._rounds[next(iter(self._rounds))]
        return events


def run_bot(client: Client, choose: Bot) -> None:
    """Accept every invitation and play every game, for ever.

    A position in which the bot fails is logged and left alone, and the other games go on.
    """
    views = Views(client)
    failed: dict[str, int] = {}  # by game, the version
    for game in client.turns(accept_invitations=True):
        if failed.get(game["id"]) == game["version"]:
            continue
        try:
            card = ask(choose, views.of(game))
        except BotError as error:
            failed[game["id"]] = game["version"]
            log.error("In game %s at version %s, the bot %s", game["id"], game["version"], error)
        else:
            client.play(game, card)
            log.info("Played %s on %s in game %s.", card, game["total"], game["id"])


def ask(choose: Bot, view: View) -> str:
    try:
        card: object = choose(view)
    except Exception:
        raise BotError(f"raised an error.\n{_position(view)}\n{traceback.format_exc()}") from None
    if type(card) is int:
        card = str(card)
    if not isinstance(card, str) or (played := card.strip().lower()) not in view.legal:
        raise BotError(f"chose {card!r}, which is not a legal card.\n{_position(view)}")
    return played


def _position(view: View) -> str:
    return "\n".join(f"  {f.name}: {getattr(view, f.name)}" for f in fields(view) if f.repr)
