"""One attempt at sending a mail: about a game, or about the account."""

import smtplib

from django.core.mail import EmailMessage

from games import store
from games.models import Delivery, Notice
from games.notify import places
from games.notify.outcome import Outcome, Skip
from games.present import games as present
from games.present import messages
from players import mail
from players.models import Player

KINDS = {"your_turn": "turn", "deadline_near": "reminder", "game_over": "result"}
LIVE_BELOW_SECONDS = 600


def send(delivery: Delivery) -> Outcome:
    notice, player = delivery.notice, delivery.player
    message = (
        _about_a_game(notice, player) if notice else mail.about_the_account(delivery.type, player)
    )
    if message is None:
        raise Skip("The address has changed or been confirmed since.")
    message.extra_headers["Message-ID"] = f"<{delivery.id.hex}@{mail.domain()}>"
    try:
        with places.given_up():
            message.send()
    except smtplib.SMTPRecipientsRefused as error:
        code, _ = next(iter(error.recipients.values()))
        return Outcome(f"The mail server refused the address ({code}).", code, final=code >= 500)
    except OSError as error:
        return Outcome(f"The mail server did not take the mail ({type(error).__name__}).")
    return Outcome()


def _about_a_game(notice: Notice, player: Player) -> EmailMessage:
    kind, table = KINDS[notice.type], store.read(notice.game_id)
    if not player.email_confirmed or not table:
        raise Skip("The address is not confirmed.")
    if kind in player.muted_mail:
        raise Skip(f"The player has switched {kind} mails off.")
    view = present.view(table, None)
    if kind == "result":
        names = [view["seats"][seat]["player"] or "a bot" for seat in view["winners"] or []]
        news = f"Won by {' and '.join(names)}." if names else f"Nobody won ({view['end_reason']})."
    else:
        turn = view["turn"]
        if view["clock"]["turn_seconds"] < LIVE_BELOW_SECONDS:
            raise Skip("A live game, with short turns, sends no turn mails.")
        if not turn or turn["started_at"] > notice.at or turn["automatic"]:
            raise Skip("The turn was over before the mail could go.")
        news = f"The total is {view['total']}."
        if turn["deadline"]:
            news += f" Play by {messages.local_time(turn['deadline'], player.time_zone)}."
    subject = messages.headline(notice.type, view["name"])
    text = f"{subject}.\n{news}\n\n{messages.game_link(notice.game_id)}"
    return mail.compose(player, subject, text, unsubscribe_from=kind)
