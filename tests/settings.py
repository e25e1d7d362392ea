import os

# The tests bring their own servers, and must never reach the ones that a shell points at.
for name in list(os.environ):
    if name.startswith(("DATABASE_URL", "REDIS_URL", "EMAIL_URL", "SUPER5_", "PG")):
        del os.environ[name]

from super5_service.settings import *  # noqa: E402, F403
from super5_service.settings import DATABASES  # noqa: E402

SECRET_KEY = "only for tests"
RATE_LIMITS_ON = False
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
DATABASES["default"]["OPTIONS"]["pool"].update(max_size=30, timeout=20)
