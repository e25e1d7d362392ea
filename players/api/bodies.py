"""The request bodies of the account routes."""

from datetime import datetime
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django.utils import timezone
from rest_framework import serializers

from core.api.caller import SCOPES
from core.api.fields import (
    BoundedList,
    CaseInsensitiveChoice,
    SingleLineText,
    StrictSerializer,
    Timestamp,
    integer_in,
)
from core.api.language import Language
from players.models import INVITATIONS, MIN_PASSWORD_LENGTH, USERNAME_PATTERN, USERNAME_RULE
from players.oauth import redirect_uris

MAX_QUIET_HOURS = 12


def password_field(min_length: int | None = None) -> serializers.CharField:
    return serializers.CharField(min_length=min_length, max_length=1024, trim_whitespace=False)


def email_field() -> serializers.EmailField:
    return serializers.EmailField(required=False, allow_blank=True, allow_null=True, max_length=254)


def in_the_future(moment: datetime) -> None:
    if moment <= timezone.now():
        raise serializers.ValidationError("Must be in the future.")


class TimeZone(serializers.CharField):
    def __init__(self) -> None:
        super().__init__(required=False, help_text="Such as Europe/Amsterdam.")

    def to_internal_value(self, data: Any) -> str:
        if (name := super().to_internal_value(data).lower()) not in _time_zones():
            raise serializers.ValidationError("Not an IANA time zone, such as Europe/Amsterdam.")
        return _time_zones()[name]


class Registration(StrictSerializer):
    username = serializers.RegexField(
        f"^{USERNAME_PATTERN}$", error_messages={"invalid": USERNAME_RULE}
    )
    password = password_field(MIN_PASSWORD_LENGTH)
    email = email_field()
    language = Language(required=False)
    time_zone = TimeZone()
    invite_code = serializers.CharField(
        required=False,
        allow_null=True,
        allow_blank=True,
        max_length=100,
        help_text="Needed where `GET /service` says that `registration` is `invite`.",
    )

    def validate_email(self, email: str | None) -> str:
        return email or ""


class InviteCodeRequest(StrictSerializer):
    uses = integer_in(range(1, 11), default=1)


class InviteCodeChange(StrictSerializer):
    uses_left = integer_in(range(1, 11))


class InviteCodeCheck(StrictSerializer):
    code = serializers.CharField(max_length=100)


class AppRequest(StrictSerializer):
    name = SingleLineText(max_length=60, help_text="Players see it when they are asked to consent.")
    redirect_uris = BoundedList(
        child=SingleLineText(max_length=500, validators=[redirect_uris.validate]),
        required=False,
        max_length=10,
        help_text=f"{redirect_uris.RULE} An app that uses only the device grant needs none.",
    )

    def validate_redirect_uris(self, uris: list[str]) -> list[str]:
        return list(dict.fromkeys(map(redirect_uris.normalise, uris)))


class TokenRequest(StrictSerializer):
    username = serializers.CharField(
        max_length=254, help_text="Or a confirmed address, if only one account has it."
    )
    password = password_field()
    name = SingleLineText(required=False, allow_blank=True, max_length=100)
    scopes = BoundedList(
        child=CaseInsensitiveChoice(SCOPES), required=False, min_length=1, max_length=50
    )
    expires_at = Timestamp(required=False, allow_null=True, validators=[in_the_future])

    def validate_scopes(self, scopes: list[str]) -> list[str]:
        return list(dict.fromkeys(scopes))


class PasswordCheck(StrictSerializer):
    password = password_field()


class PasswordChange(PasswordCheck):
    new_password = password_field(MIN_PASSWORD_LENGTH)


class MailedToken(StrictSerializer):
    token = serializers.CharField(max_length=500)


class PasswordReset(MailedToken):
    password = password_field(MIN_PASSWORD_LENGTH)


class ResetRequest(StrictSerializer):
    """Give either `username` or `email`, but not both."""

    username = serializers.CharField(required=False, max_length=100)
    email = serializers.EmailField(required=False, max_length=254)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if len(attrs) != 1:
            raise serializers.ValidationError("Give either `username` or `email`.")
        return attrs


class EmailPreferencesChange(StrictSerializer):
    turn = serializers.BooleanField(required=False)
    reminder = serializers.BooleanField(required=False)
    result = serializers.BooleanField(required=False)
    invitation = serializers.BooleanField(required=False)
    hand = serializers.BooleanField(required=False)
    tournament = serializers.BooleanField(required=False)


class QuietHoursChange(StrictSerializer):
    """Local times between which your clock stops, at most 12 hours apart."""

    def get_fields(self) -> dict[str, Any]:
        formats = ["%H:%M", "%H:%M:00", "%H:%M:00.000"]
        errors = {"invalid": "Must be a time of day in whole minutes, such as 22:30."}
        return {
            name: serializers.TimeField(input_formats=formats, error_messages=errors)
            for name in ("from", "to")
        }

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        start, end = (attrs[name].hour * 60 + attrs[name].minute for name in ("from", "to"))
        if not 0 < (end - start) % (24 * 60) <= MAX_QUIET_HOURS * 60:
            raise serializers.ValidationError(
                f"Quiet hours last from a minute to {MAX_QUIET_HOURS} hours. Send null for none."
            )
        return attrs


class AccountChange(StrictSerializer):
    email = email_field()
    password = serializers.CharField(
        required=False,
        max_length=1024,
        trim_whitespace=False,
        help_text="Your password. With it, `email` also becomes `recovery_email` once confirmed.",
    )
    bot = serializers.BooleanField(
        required=False,
        help_text="True, with the `password`, marks the account as a program for good.",
    )
    email_preferences = EmailPreferencesChange(required=False)
    invitations = CaseInsensitiveChoice(INVITATIONS, open_ended=True, required=False)
    language = Language(required=False)
    time_zone = TimeZone()
    quiet_hours = QuietHoursChange(required=False, allow_null=True)

    def validate_email(self, email: str | None) -> str:
        return email or ""

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "quiet_hours" in attrs:
            hours = attrs.pop("quiet_hours") or {}
            attrs |= {"quiet_from": hours.get("from"), "quiet_to": hours.get("to")}
        return attrs


@cache
def _time_zones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones() - {"localtime"}}
