from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

SCOPES = ("read", "play", "account")  # each includes those before it


@dataclass(frozen=True, slots=True)
class Caller:
    """Who a token speaks for."""

    id: UUID
    username: str
    token_id: UUID
    scopes: Sequence[str]

    def may(self, scope: str) -> bool:
        return any(held in SCOPES[SCOPES.index(scope) :] for held in self.scopes)
