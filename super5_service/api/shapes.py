"""Parts for describing answers. Answers are TypedDicts: mypy and the schema read the same ones."""

from collections.abc import Iterable
from typing import Any

from typing_extensions import TypedDict


class Shape(TypedDict):
    """The base of every answer. A string under a field becomes its description in the schema."""


Shape.__pydantic_config__ = {"use_attribute_docstrings": True}  # type: ignore[attr-defined]


class NoneOf:
    """Marks the `type` of a union's last member, which stands for those that are yet to come."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = list(words)

    def __get_pydantic_json_schema__(self, core_schema: Any, handler: Any) -> dict[str, Any]:
        return {"type": "string", "not": {"enum": self.words}}


class Growing:
    """Marks a string as one of a set of words that may grow, so it is no closed enum."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = list(words)

    def __get_pydantic_json_schema__(self, core_schema: Any, handler: Any) -> dict[str, Any]:
        return {"type": "string", "x-extensible-enum": self.words, "examples": self.words[:1]}


class Page(Shape):
    """Add `results`. pydantic would lose the item's type if this were generic."""

    next: str | None
