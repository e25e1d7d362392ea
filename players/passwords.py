from functools import cache
from uuid import UUID

from django.contrib.auth.hashers import Argon2PasswordHasher
from django.contrib.auth.password_validation import CommonPasswordValidator

from players import hooks
from players.models import Player


class Hasher(Argon2PasswordHasher):
    """Argon2id at 19 MiB on one lane. Django's 100 MiB on eight lets a few logins stall moves."""

    memory_cost = 19 * 1024
    time_cost = 2
    parallelism = 1


def is_common(password: str) -> bool:
    return password.lower().strip() in _common_passwords()


@cache
def _common_passwords() -> set[str]:
    return CommonPasswordValidator().passwords


def revoke_access(player: Player, keep_token: UUID | None = None) -> None:
    """After a new password, end what the old one, or any other token, has set up."""
    # Grants go first: this waits for one that is becoming a token, which the next line then finds.
    player.grants.all().delete()
    player.tokens.exclude(pk__in=[keep_token] if keep_token else []).delete()
    player.invite_codes.all().delete()
    for hook in hooks.password_changed:
        hook(player.id, keep_token)
