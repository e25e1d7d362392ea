from functools import cache

from django.contrib.auth.hashers import Argon2PasswordHasher
from django.contrib.auth.password_validation import CommonPasswordValidator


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
