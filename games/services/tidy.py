"""Dropping what has served its time. Nothing here, or anywhere, deletes a game."""

from django.contrib.sessions.models import Session
from django.utils import timezone

from games.models import IdempotencyKey
from games.services.creation import KEYS_LAST


def tidy() -> None:
    now = timezone.now()
    IdempotencyKey.objects.filter(created_at__lt=now - KEYS_LAST).delete()
    Session.objects.filter(expire_date__lt=now).delete()
