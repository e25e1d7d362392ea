"""What is done by mail: confirming an address, resetting a password, unsubscribing.

Each function that takes a token returns False if it is not valid, and then changes nothing.
"""

from django.db import transaction

from core import ratelimit
from players import mail
from players.authentication import digest
from players.models import AccountMail, Player


def ask_to_confirm(player: Player) -> None:
    if player.email and not player.email_confirmed:
        ratelimit.spend("mail", player.id)
        ratelimit.spend("mail", digest(player.email.lower()))
        AccountMail.objects.create(player=player, kind=AccountMail.CONFIRM)


def ask_to_reset(username: str | None, email: str | None) -> None:
    """Behaves the same whether or not there is such an account."""
    ratelimit.spend("mail", digest(f"reset:{(username or email or '').lower()}"))
    players = (
        Player.objects.named(username) if username else Player.objects.filter(email__iexact=email)
    )
    for player in players.filter(email_confirmed=True, is_active=True):
        AccountMail.objects.create(player=player, kind=AccountMail.RESET)


@transaction.atomic
def confirm(token: str) -> bool:
    if player := mail.player_to_confirm(token):
        player.email_confirmed = True
        player.save()
    return bool(player)


@transaction.atomic
def reset_password(token: str, password: str) -> bool:
    if player := mail.player_to_reset(token):
        player.set_password(password)
        player.save()
        player.tokens.all().delete()
    return bool(player)


@transaction.atomic
def unsubscribe(token: str) -> bool:
    player, kind = mail.player_to_unsubscribe(token)
    if player:
        player.muted_mail = sorted({*player.muted_mail, kind})
        player.save()
    return bool(player)
