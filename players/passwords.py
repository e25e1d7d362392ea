from django.contrib.auth.hashers import Argon2PasswordHasher


class Hasher(Argon2PasswordHasher):
    """Argon2id at 19 MiB on one lane. Django's 100 MiB on eight lets a few logins stall moves."""

    memory_cost = 19 * 1024
    time_cost = 2
    parallelism = 1
