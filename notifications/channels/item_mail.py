"""Mail about feed items. One that asks for a move is held for a while, and takes others along."""

from contextlib import suppress
from uuid import UUID

from django.core.mail import EmailMessage
from django.utils import timezone

from notifications.channels.base import Hold, Skip
from notifications.feed_types import FEED_TYPES, MailPart
from notifications.models import Delivery, Notice
from players import mail
from players.models import Player

GAMES_PER_MAIL = 20
_CANDIDATES = 200  # of the other pending mails, most of which may no longer be true


def compose(delivery: Delivery) -> tuple[EmailMessage, list[UUID]]:
    """The mail, and the other deliveries that it includes."""
    player, notice = delivery.player, delivery.notice
    assert notice is not None
    first = _part(notice, player)
    if first.held_until and first.held_until > timezone.now():
        raise Hold("Held, in case the player comes to the game by themselves.", first.held_until)
    others = _others_that_are_held(delivery) if first.held_until else {}
    # Of two items about one game, the later is the one to tell.
    by_game = {notice.game_id: first} | {other.game_id: part for other, part in others.values()}
    kinds = {FEED_TYPES[each.type].mail_kind for each in (notice, *(n for n, _ in others.values()))}
    context = {"parts": list(by_game.values())}
    wording = mail.Mail("mail/items.txt", context, html_template="mail/items.html")
    return mail.compose(player, wording, sorted(filter(None, kinds))), list(others)


def _others_that_are_held(delivery: Delivery) -> dict[UUID, tuple[Notice, MailPart]]:
    """Also those whose own hold has not run out, which would otherwise follow in a second mail."""
    pending = Delivery.objects.filter(lane=delivery.lane, status=Delivery.State.PENDING)
    others = pending.exclude(pk=delivery.pk).exclude(notice=None).select_related("notice")
    found: dict[UUID, tuple[Notice, MailPart]] = {}
    for other in others.order_by("created_at")[:_CANDIDATES]:
        with suppress(Skip):
            if other.notice and (part := _part(other.notice, delivery.player)).held_until:
                found[other.pk] = (other.notice, part)
        if len(found) == GAMES_PER_MAIL - 1:
            break
    return found


def _part(notice: Notice, player: Player) -> MailPart:
    feed_type = FEED_TYPES[notice.type]
    if not player.email_confirmed:
        raise Skip("The address is not confirmed.")
    if feed_type.mail_kind in player.muted_mail:
        raise Skip(f"The player has switched {feed_type.mail_kind} mails off.")
    return feed_type.mail(notice, player)
