"""Parts for describing answers. Answers are TypedDicts: mypy and the schema read the same ones."""

from collections.abc import Iterable
from typing import Any, Generic, TypeVar

from typing_extensions import TypedDict

T = TypeVar("T")


class Growing:
    """Marks a string as one of a set of words that may grow, so it is no closed enum."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = list(words)

    def __get_pydantic_json_schema__(self, core_schema: Any, handler: Any) -> dict[str, Any]:
        return {"type": "string", "x-extensible-enum": self.words, "examples": self.words[:1]}


class Page(TypedDict, Generic[T]):
    results: list[T]
    next: str | None
    """The URL of the next page, or null on the last."""
