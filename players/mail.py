"""The words of account mails, and the signed links in them."""

from urllib.parse import urlsplit
from uuid import UUID

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core import signing
from django.core.mail import EmailMessage

from players.models import AccountMail, Player

CONFIRM_SECONDS = 7 * 86400


def domain() -> str:
    return urlsplit(settings.PUBLIC_URL).hostname or "localhost"


def compose(player: Player, subject: str, text: str, unsubscribe_from: str = "") -> EmailMessage:
    headers = {"Auto-Submitted": "auto-generated"}
    if unsubscribe_from:
        link = _link("unsubscribe", signing.dumps([player.id.hex, unsubscribe_from], salt="mute"))
        headers["List-Unsubscribe"] = f"<{link}>"
        headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
        text += f"\n\nTo get no more {unsubscribe_from} mails: {link}"
    body = f"Hello {player.username},\n\n{text}\n"
    return EmailMessage(subject, body, to=[player.email], headers=headers)


def about_the_account(kind: str, player: Player) -> EmailMessage | None:
    """None if the mail no longer applies."""
    if kind == AccountMail.CONFIRM and player.email and not player.email_confirmed:
        link = _link("confirm", signing.dumps([player.id.hex, _mark(player)], salt="confirm"))
        text = (
            f"Confirm this address within a week, and Super 5 will mail you your turns:\n\n{link}"
        )
        return compose(player, "Confirm your address for Super 5", text + _NOT_YOU)
    if kind == AccountMail.RESET and player.email_confirmed:
        link = _link("reset", f"{player.id.hex}.{default_token_generator.make_token(player)}")
        text = f"Choose a new password within an hour:\n\n{link}"
        return compose(player, "Reset your password for Super 5", text + _NOT_YOU)
    return None


def to_confirm(token: str) -> Player | None:
    player, mark = _read(token, "confirm", CONFIRM_SECONDS)
    return player if player and mark == _mark(player) else None


def to_mute(token: str) -> tuple[Player | None, str]:
    return _read(token, "mute", None)


def to_reset(token: str) -> Player | None:
    player_id, _, proof = token.partition(".")
    player = _player(player_id)
    return player if default_token_generator.check_token(player, proof) else None


_NOT_YOU = "\n\nIf you did not ask for this, ignore it."


def _link(page: str, token: str) -> str:
    return f"{settings.PUBLIC_URL}/email/{page}/{token}"


def _mark(player: Player) -> str:
    """Ties a link to one address, without putting the address in the URL."""
    return signing.Signer(salt="address").signature(player.email)[:16]


def _read(token: str, salt: str, max_age: int | None) -> tuple[Player | None, str]:
    try:
        player_id, detail = signing.loads(token, salt=salt, max_age=max_age)
    except signing.BadSignature:
        return None, ""
    return _player(player_id), detail


def _player(player_id: str) -> Player | None:
    try:
        return Player.objects.select_for_update(no_key=True).filter(pk=UUID(player_id)).first()
    except ValueError:
        return None
