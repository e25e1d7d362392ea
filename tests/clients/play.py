"""A whole game through the client that openapi-python-client makes. Takes the service's URL."""

import secrets
import sys

from super5_client import AuthenticatedClient, Client, models
from super5_client.api.accounts import register
from super5_client.api.feed import read_feed
from super5_client.api.games import create_game, get_record
from super5_client.api.play import play_card

name = f"py-{secrets.token_hex(4)}"
account = register.sync(client=Client(sys.argv[1]), body=models.Registration(name, "a password"))
client = AuthenticatedClient(sys.argv[1], token=account.token)
game = create_game.sync(client=client, body=models.NewGame(players=2, lives=2, bots=["steady"]))

stale = play_card.sync(game.id, client=client, body=models.MoveRequest(card="7", version=0))
assert (stale.code, stale.game.version) == ("stale_version", game.version)

while game.status == "active":
    move = models.MoveRequest(card=game.you.legal[0], version=game.version)
    result = play_card.sync(game.id, client=client, body=move)
    assert isinstance(result.moves[0].events[0], models.CardPlayed)
    game = result.game

assert isinstance(read_feed.sync(client=client).results[0], models.GameStartedItem)
last = get_record.sync(game.id, client=client).moves[-1]
assert last.events[-1].winners == game.winners

newer = models.Move.from_dict({**last.to_dict(), "by": "coach", "events": [{"type": "cheered"}]})
assert isinstance(newer.events[0], models.UnknownEvent)
print(game.status)
