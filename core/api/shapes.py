"""Parts for describing answers. Answers are TypedDicts: mypy and the schema read the same ones."""

from collections.abc import Iterable
from typing import Any

from typing_extensions import TypedDict


class Shape(TypedDict):
    """The base of every answer. A string under a field becomes its description in the schema."""


Shape.__pydantic_config__ = {"use_attribute_docstrings": True}  # type: ignore[attr-defined]


class AnyStringExcept:
    """Marks the `type` of a union's last member, which matches the types of later releases."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = words  # read when the schema is made, as a registry may still be filling

    def __get_pydantic_json_schema__(self, core_schema: Any, handler: Any) -> dict[str, Any]:
        return {"type": "string", "not": {"enum": list(self.words)}}


class OpenEnum:
    """Marks a string as one of a set of words that may grow, so it is no closed enum."""

    def __init__(self, *groups: Iterable[str]) -> None:
        self.groups = groups  # read when the schema is made, as a registry may still be filling

    def __get_pydantic_json_schema__(self, core_schema: Any, handler: Any) -> dict[str, Any]:
        words = [word for group in self.groups for word in group]
        return {"type": "string", "x-extensible-enum": words, "examples": words[:1]}


class Page(Shape):
    """Add `results`. pydantic would lose the item's type if this were generic."""

    next: str | None
