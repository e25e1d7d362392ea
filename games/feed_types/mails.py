"""What each mail about a game says, and whether it is still true. They read a spectator's view."""

from django.utils.translation import gettext as _

from core.wording import local_time
from games.present import games as present
from games.table import Table
from notifications.channels.base import Skip
from notifications.models import Notice
from players.mail import Mail
from players.models import Player

LIVE_BELOW_SECONDS = 600


def turn(notice: Notice, table: Table, player: Player) -> Mail:
    view = present.view(table, None)
    if view["clock"]["turn_seconds"] < LIVE_BELOW_SECONDS:
        raise Skip("A live game, with short turns, sends no turn mails.")
    current = view["turn"]
    if not current or current["started_at"] > notice.at or current["automatic"]:
        raise Skip("The turn was over before the mail could go.")
    deadline = current["deadline"] and local_time(current["deadline"], player.time_zone)
    return Mail("mail/turn.txt", {"total": view["total"], "deadline": deadline})


def result(notice: Notice, table: Table, player: Player) -> Mail:
    view = present.view(table, None)
    names = [view["seats"][seat]["player"] or _("a bot") for seat in view["winners"] or []]
    winners = f" {_('and')} ".join(names)
    return Mail("mail/result.txt", {"winners": winners, "end_reason": view["end_reason"]})
