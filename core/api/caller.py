from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

SCOPES = ("read", "play", "account")  # each includes those before it


@dataclass(frozen=True, slots=True)
class Caller:
    """The player that a token belongs to, and what that token may do."""

    id: UUID
    username: str
    token_id: UUID
    scopes: Sequence[str]
    is_staff: bool = False

    # DRF's permission and throttle classes ask these of `request.user`.
    is_authenticated = True

    @property
    def pk(self) -> UUID:
        return self.id

    def may(self, scope: str) -> bool:
        return any(held in SCOPES[SCOPES.index(scope) :] for held in self.scopes)
