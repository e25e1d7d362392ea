"""Mail: about a feed item, or about the account."""

import logging
import re
import smtplib
from functools import partial
from uuid import UUID

from django.core.mail import EmailMessage

from notifications.channels import item_mail
from notifications.channels.base import Channel, Message, Outcome, Skip
from notifications.feed_types import FEED_TYPES
from notifications.models import Delivery, Notice
from players import mail
from players.models import Player

_ADDRESS_REFUSED = "The mail server refused the address"

log = logging.getLogger("super5.mail")


class EmailChannel(Channel):
    name = Delivery.EMAIL
    has_address_sql = "player.email <> ''"

    def deliveries_for(self, notice: Notice) -> list[Delivery]:
        if notice.player.email and FEED_TYPES[notice.type].mail_kind:
            return [self.new_delivery(notice, lane=notice.player_id, address=notice.player.email)]
        return []

    def prepare(self, delivery: Delivery) -> Message:
        message, includes = (
            item_mail.compose(delivery) if delivery.notice else (_about_the_account(delivery), [])
        )
        message.extra_headers["Message-ID"] = f"<{delivery.id.hex}@{mail.domain()}>"
        return Message(message.to[0], partial(_send, message, delivery.id), includes=includes)

    def after_attempt(self, delivery: Delivery, outcome: Outcome) -> None:
        """The account shows that its address was refused, so that its owner can put it right."""
        refused = outcome.final and str(outcome.error).startswith(_ADDRESS_REFUSED)
        if refused or (delivery.player.email_refused and not outcome.error):
            current = Player.objects.filter(pk=delivery.player_id, email=delivery.address)
            current.update(email_refused=refused)


def _send(message: EmailMessage, delivery_id: UUID) -> Outcome:
    try:
        message.send()
    except OSError as error:
        outcome = _failure(error)
        fields = {"delivery": delivery_id, "reason": outcome.error, "said": _said(error)}
        log.warning("A mail was not sent.", extra={"fields": fields})
        return outcome
    return Outcome()


def _failure(error: OSError) -> Outcome:
    """A 5xx is final if it is about this mail. One about our login or sender can be put right."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        code, _ = next(iter(error.recipients.values()))
        return Outcome(f"{_ADDRESS_REFUSED} ({code}).", code, final=code >= 500)
    if isinstance(error, smtplib.SMTPDataError):
        code = error.smtp_code
        return Outcome(f"The mail server refused the mail ({code}).", code, final=code >= 500)
    return Outcome(f"The mail server did not take the mail ({type(error).__name__}).")


def _said(error: OSError) -> str:
    """The server's own words, for the operator, without any player's address."""
    return re.sub(r"[^\s<'\"]+@[^\s>'\"]+", "(address)", str(error))[:300]


def _about_the_account(delivery: Delivery) -> EmailMessage:
    if wording := mail.about_the_account(delivery.type, delivery.player, delivery.details):
        return mail.compose(delivery.player, wording)
    if delivery.details is not None:
        raise Skip("There is no confirmed address.")
    raise Skip("The address has changed or been confirmed since.")
