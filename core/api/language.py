"""`?lang=`, which adds a sentence in that language to each move or feed item."""

from django.conf import settings

from core.api.fields import CaseInsensitiveChoice, StrictSerializer

LANGUAGES = [code for code, _ in settings.LANGUAGES]


class LanguageQuery(StrictSerializer):
    lang = CaseInsensitiveChoice(
        LANGUAGES,
        open_ended=True,
        required=False,
        help_text="Adds `text` to each: a sentence or two in this language, to show as plain text.",
    )
