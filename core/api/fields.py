"""Serializer fields, which are lenient where the meaning is clear and strict where it is not."""

import unicodedata
from datetime import UTC, datetime
from typing import Any

from rest_framework import serializers


class StrictSerializer(serializers.Serializer[Any]):
    # Refuses the fields that DRF would silently drop. A docstring would end up in the schema.
    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and (unknown := [key for key in data if key not in self.fields]):
            takes = ", ".join(self.fields) or "none"
            message = f"Unknown field. The fields here are: {takes}."
            raise serializers.ValidationError({key: [message] for key in unknown})
        return super().to_internal_value(data)


class CaseInsensitiveChoice(serializers.ChoiceField):
    """One of a few words, in any letter case and with any outer spaces."""

    def __init__(self, choices: Any, *, open_ended: bool = False, **options: Any) -> None:
        super().__init__(choices, **options)
        self.open_ended = open_ended

    def to_internal_value(self, data: Any) -> str:
        word = str(data).strip().lower() if type(data) in (str, int) else None
        if word is None or word not in self.choices:
            raise serializers.ValidationError(f"Must be one of: {', '.join(self.choices)}.")
        return word


class SingleLineText(serializers.CharField):
    """One line of a person's text."""

    def to_internal_value(self, data: Any) -> str:
        text = super().to_internal_value(data)
        if any(unicodedata.category(character) in ("Cc", "Zl", "Zp") for character in text):
            raise serializers.ValidationError("Must be one line, with no control characters.")
        return text


class Timestamp(serializers.DateTimeField):
    """An RFC 3339 time. One with no offset could mean anything, so it is refused."""

    def to_internal_value(self, value: Any) -> datetime:
        try:
            moment = datetime.fromisoformat(value.strip().upper())
            if moment.tzinfo and moment.year < 9000:
                return moment.astimezone(UTC)
        except (AttributeError, ValueError, OverflowError):
            pass
        raise serializers.ValidationError(
            "Must be an RFC 3339 time with an offset, such as 2030-01-31T18:00:00+01:00."
        )


def integer_in(allowed: range, **options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=allowed[0], max_value=allowed[-1], **options)
