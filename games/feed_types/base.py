from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.conf import settings
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from core.wording import local_time
from games import store
from games.feed_types.recipients import Recipient
from games.table import Table
from notifications.channels.base import Skip
from notifications.models import Notice
from notifications.present.chat import harmless_in_chat
from players.mail import Mail
from players.models import Player


@dataclass(frozen=True, kw_only=True, eq=False)
class GameFeedType:
    """Meets `notifications.feed_types.FeedType`, and adds who gets the item."""

    name: str
    description: str
    headline: StrOrPromise
    # Given a table that is about to be saved, and its game's changed columns.
    recipients: Callable[[Table, Mapping[str, Any]], Iterable[Recipient]]
    rank: int  # the items that one change causes enter a feed in this order
    asks_for_a_move: bool = False  # then a line of chat gives the deadline
    mail_kind: str | None = None
    write_mail: Callable[[Notice, Table, Player], Mail] | None = None

    def chat_line(self, notice: Notice, player: Player) -> str:
        parts = [f"{self._headline_for(harmless_in_chat(notice.game.name))}."]
        if self.asks_for_a_move and notice.deadline:
            deadline = local_time(notice.deadline, player.time_zone)
            parts.append(_("Play by %(deadline)s.") % {"deadline": deadline})
        return " ".join([*parts, game_link(notice.game_id)])

    def mail(self, notice: Notice, player: Player) -> Mail:
        table = store.read(notice.game_id)
        if not table or not self.write_mail:
            raise Skip("There is no mail for this notice.")
        template, context, _ = self.write_mail(notice, table, player)
        shared = {"headline": self._headline_for(table.game.name), "link": game_link(table.game.id)}
        return Mail(template, context | shared)

    def _headline_for(self, game_name: str) -> str:
        return self.headline % {"game": f'"{game_name}"' if game_name else _("a game of Super 5")}


def game_link(game_id: UUID) -> str:
    return f"{settings.PUBLIC_URL}/#/games/{game_id}"
