"""The shapes of requests and answers. Times and ids are strings.

`make schema` writes this file from the service's OpenAPI document.
"""

from __future__ import annotations

from typing import Literal, NotRequired, TypedDict


class AccountChange(TypedDict):
    email: NotRequired[str | None]
    password: NotRequired[str]
    """Your password. With it, `email` also becomes `recovery_email` once confirmed."""
    bot: NotRequired[bool]
    """True, with the `password`, marks the account as a program for good."""
    email_preferences: NotRequired[EmailPreferencesChange]
    invitations: NotRequired[str]
    language: NotRequired[str]
    time_zone: NotRequired[str]
    """Such as Europe/Amsterdam."""
    quiet_hours: NotRequired[QuietHoursChange | None]


class AdjustmentRequest(TypedDict):
    username: str
    points: float
    """A multiple of 0.25."""
    reason: str
    """Everyone who can see the tournament can read it."""


class AnnouncementRequest(TypedDict):
    text: str


class AppRequest(TypedDict):
    name: str
    """Players see it when they are asked to consent."""
    redirect_uris: NotRequired[list[str]]
    """Each is `https`, or `http` on loopback, or has a private-use scheme with a dot in it, such
    as `com.example.app:/callback`. An app that uses only the device grant needs none.
    """


class ClockOptions(TypedDict):
    turn_seconds: NotRequired[int]
    """Default: `86400`."""
    max_misses: NotRequired[int]
    """This many in a row is a forfeit. Default: `3`."""
    reserve_seconds: NotRequired[int]
    """Default: `0`."""
    refill_seconds: NotRequired[int]
    """Default: `0`."""
    breaks: NotRequired[bool]
    """Whether quiet hours and vacation stop the clock. By default they do when a turn is an hour
    or more.
    """


class EmailPreferencesChange(TypedDict):
    turn: NotRequired[bool]
    reminder: NotRequired[bool]
    result: NotRequired[bool]
    invitation: NotRequired[bool]
    hand: NotRequired[bool]
    tournament: NotRequired[bool]


class EntryRequest(TypedDict):
    code: NotRequired[str | None]
    """A private one's `join_code`."""


class ExtensionRequest(TypedDict):
    seconds: int
    reason: str
    """Everyone who can see the tournament can read it."""
    table: NotRequired[int | None]
    """A table of the current round, whose turn is then extended as well."""


class GameChange(TypedDict):
    players: NotRequired[int]
    name: NotRequired[str]
    visibility: NotRequired[Literal["private", "public"]]
    invite: NotRequired[list[str]]
    bots: NotRequired[list[str]]
    seats_reserved: NotRequired[bool]
    """Whether only those who are invited can sit down."""


class GameOptions(TypedDict):
    mode: NotRequired[Literal["standard", "quick"]]
    """Default: `"standard"`."""
    lives: NotRequired[int]
    """Default: `5`."""
    hand_size: NotRequired[int]
    """Default: `10`."""
    clock: NotRequired[ClockOptions]
    autopilot: NotRequired[bool]
    """Whether orders may have one. They may unless the game is rated."""
    rated: NotRequired[bool]
    """Needs the standard mode and deck, five lives, ten cards and no built-in bot. A program may
    play `steady` or `expert`, in a game of two. Default: `false`.
    """
    deck: NotRequired[HouseDeck | None]


class HeldGame(TypedDict):
    id: str
    revision: int
    """The `revision` of the view that you hold."""
    version: int
    """The number of the last move that you hold."""
    last_message: NotRequired[int | None]
    """The same for the chat. By default 0."""


HouseDeck = TypedDict(
    "HouseDeck",
    {
        "0": NotRequired[int],
        "1": NotRequired[int],
        "2": NotRequired[int],
        "3": NotRequired[int],
        "4": NotRequired[int],
        "5": NotRequired[int],
        "6": NotRequired[int],
        "7": NotRequired[int],
        "draw1": NotRequired[int],
        "draw2": NotRequired[int],
        "pass": NotRequired[int],
        "skip": NotRequired[int],
        "reverse": NotRequired[int],
        "total21": NotRequired[int],
        "total10": NotRequired[int],
        "total0": NotRequired[int],
        "redeal": NotRequired[int],
        "killer": NotRequired[int],
    },
)


class InviteCodeChange(TypedDict):
    uses_left: int


class InviteCodeCheck(TypedDict):
    code: str


class InviteCodeRequest(TypedDict):
    uses: NotRequired[int]
    """Default: `1`."""


class JoinRequest(TypedDict):
    code: NotRequired[str | None]
    """The `join_code` of a private game that has not invited you."""


class MailedToken(TypedDict):
    token: str


class MatchRequest(TypedDict):
    players: int
    mode: NotRequired[Literal["standard", "quick"]]
    """Default: `"standard"`."""
    turn_seconds: NotRequired[int]
    """One of 60, 3600, 86400, 259200. Default: `86400`."""
    rated: NotRequired[bool]
    """Needs the standard mode. Default: `false`."""


class MessageRequest(TypedDict):
    text: str


class MoveRequest(TypedDict):
    card: str
    version: int
    """The `version` of the view that you chose on."""
    orders: NotRequired[OrdersRequest | None]
    """Left out keeps your orders; null clears them."""


class NewGame(TypedDict):
    players: int
    name: NotRequired[str]
    visibility: NotRequired[Literal["private", "public"]]
    """Default: `"private"`."""
    invite: NotRequired[list[str]]
    bots: NotRequired[list[str]]
    seats_reserved: NotRequired[bool]
    """Whether only those who are invited can sit down."""
    mode: NotRequired[Literal["standard", "quick"]]
    """Default: `"standard"`."""
    lives: NotRequired[int]
    """Default: `5`."""
    hand_size: NotRequired[int]
    """Default: `10`."""
    clock: NotRequired[ClockOptions]
    autopilot: NotRequired[bool]
    """Whether orders may have one. They may unless the game is rated."""
    rated: NotRequired[bool]
    """Needs the standard mode and deck, five lives, ten cards and no built-in bot. A program may
    play `steady` or `expert`, in a game of two. Default: `false`.
    """
    deck: NotRequired[HouseDeck | None]
    seated: NotRequired[bool]
    """False makes you a host, with no seat. Default: `true`."""
    tag: NotRequired[str]
    """For your own use."""


class NewTournament(TypedDict):
    name: str
    description: NotRequired[str]
    visibility: NotRequired[Literal["private", "public"]]
    """Default: `"private"`."""
    table_size: NotRequired[int]
    """Default: `4`."""
    rounds: NotRequired[int]
    """Default: `3`."""
    final: NotRequired[bool]
    """The best then play for the top ranks. Default: `true`."""
    max_players: NotRequired[int]
    """Default: `64`."""
    late_entry: NotRequired[bool]
    """Whether people can join until round number `rounds` is drawn."""
    starts_at: NotRequired[str | None]
    """Within 90 days of its creation. With null, the organiser starts it."""
    round_seconds: NotRequired[int | None]
    """Null is no limit. Default: `2592000`."""
    game: NotRequired[GameOptions]


class OrdersRequest(TypedDict):
    prefer: NotRequired[list[PreferenceRequest]]
    """The first entry whose card is legal and whose bounds hold the total is played."""
    play_forced: NotRequired[bool]
    """Else play a sole legal card. Default: `false`."""
    autopilot: NotRequired[str | None]
    """Else let this bot choose."""
    until: NotRequired[Literal["new_hand", "game_end"]]
    """How long `prefer` lasts. Default: `"new_hand"`."""
    hand_version: NotRequired[int | None]
    """`you.hand_version`. A PUT needs it if `prefer` is for this hand only."""


class PasswordChange(TypedDict):
    password: str
    new_password: str


class PasswordCheck(TypedDict):
    password: str


class PasswordReset(TypedDict):
    token: str
    password: str


class PreferenceRequest(TypedDict):
    card: str
    min_total: NotRequired[int | None]
    max_total: NotRequired[int | None]


class PushKeys(TypedDict):
    p256dh: str
    auth: str


class PushSubscriptionRequest(TypedDict):
    """The value that a browser's `PushSubscription.toJSON()` returns."""

    endpoint: str
    expirationTime: NotRequired[int | None]
    keys: PushKeys


QuietHoursChange = TypedDict("QuietHoursChange", {"from": str, "to": str})


class ReasonRequest(TypedDict):
    reason: NotRequired[str | None]
    """Everyone who can see the tournament can read it."""


class Registration(TypedDict):
    username: str
    password: str
    email: NotRequired[str | None]
    language: NotRequired[str]
    time_zone: NotRequired[str]
    """Such as Europe/Amsterdam."""
    invite_code: NotRequired[str | None]
    """Needed where `GET /service` says that `registration` is `invite`."""


class ReportRequest(TypedDict):
    player: str
    reason: str
    game_id: NotRequired[str | None]
    text: NotRequired[str | None]


class ResetRequest(TypedDict):
    """Give either `username` or `email`, but not both."""

    username: NotRequired[str]
    email: NotRequired[str]


class SeenGame(TypedDict):
    version: NotRequired[int]
    """The number of the last move that you were shown."""
    message: NotRequired[int]
    """The same, for the chat."""
    id: str


class SeenGamesRequest(TypedDict):
    games: list[SeenGame]


class SeenRequest(TypedDict):
    version: NotRequired[int]
    """The number of the last move that you were shown."""
    message: NotRequired[int]
    """The same, for the chat."""


class SyncRequest(TypedDict):
    games: NotRequired[list[HeldGame]]


class TokenRequest(TypedDict):
    username: str
    """Or a confirmed address, if only one account has it."""
    password: str
    name: NotRequired[str]
    scopes: NotRequired[list[Literal["read", "notify", "play", "account"]]]
    expires_at: NotRequired[str | None]


class TournamentChange(TypedDict):
    """A field that is left out stays as it is. A `game` replaces all of the games' options."""

    name: NotRequired[str]
    description: NotRequired[str]
    visibility: NotRequired[Literal["private", "public"]]
    table_size: NotRequired[int]
    rounds: NotRequired[int]
    final: NotRequired[bool]
    """The best then play for the top ranks."""
    max_players: NotRequired[int]
    late_entry: NotRequired[bool]
    """Whether people can join until round number `rounds` is drawn."""
    starts_at: NotRequired[str | None]
    """Within 90 days of its creation. With null, the organiser starts it."""
    round_seconds: NotRequired[int | None]
    """Null is no limit."""
    game: NotRequired[GameOptions]


VacationRequest = TypedDict(
    "VacationRequest",
    {"until": NotRequired[str], "days": NotRequired[int], "from": NotRequired[str | None]},
)


class WebhookRequest(TypedDict):
    url: str
    """Only public addresses are reached."""
    format: NotRequired[Literal["json", "discord", "slack"]]
    """Default: `"json"`."""
    types: NotRequired[list[str] | None]
    """The types of item to post. Null is all, those of later versions too."""


class Account(TypedDict):
    id: str
    username: str
    bot: bool
    """Whether the account is marked as a program's."""
    email: str | None
    """Shown only to a token with the `account` scope."""
    email_confirmed: bool
    email_refused: bool
    """True if the mail server refused this address for good when it was last tried."""
    recovery_email: str | None
    """Where reset links go: the last confirmed address that was set with the password. Shown
    only to a token with the `account` scope.
    """
    email_preferences: EmailPreferences
    invitations: str
    """Who may invite you. `opponents` are those you have finished a game with."""
    language: str
    """The language of mail, push, chat webhooks and the pages behind mailed links."""
    time_zone: str
    quiet_hours: QuietHours | None
    vacation_until: str | None
    created_at: str


class AccountAct(TypedDict):
    at: str
    action: str


class AllowedMentions(TypedDict):
    parse: list[str]
    """Always empty, so that nobody is pinged."""


class App(TypedDict):
    client_id: str
    name: str
    owner: str
    redirect_uris: list[str]
    created_at: str


class AppPage(TypedDict):
    next: str | None
    results: list[App]


class AppSummary(TypedDict):
    client_id: str
    name: str
    owner: str
    """The player who registered it."""


class Attempt(TypedDict):
    at: str
    status_code: int | None
    error: str | None
    """Null if it succeeded."""


class Block(TypedDict):
    player: str
    at: str


class BlockPage(TypedDict):
    next: str | None
    results: list[Block]


class CardInfo(TypedDict):
    card: str
    count: int
    kind: str
    value: int | None
    """What a number adds to the total."""
    sets_total: int | None
    name: Translated
    effect: Translated


class CardPlayed(TypedDict):
    type: Literal["card_played"]
    seat: int
    card: str
    total: int
    """The total after the card."""


class CardsDrawn(TypedDict):
    type: Literal["cards_drawn"]
    seat: int
    count: int
    cards: list[str] | None
    """The cards drawn. Null if another player drew them, except in a record."""


class Choice(TypedDict):
    values: list[str]
    default: str


class Clock(TypedDict):
    turn_seconds: int
    max_misses: int
    reserve_seconds: int
    refill_seconds: int
    breaks: bool


class ClockRanges(TypedDict):
    turn_seconds: Range
    max_misses: Range
    reserve_seconds: Range
    refill_seconds: Range


class CreatedWebhook(TypedDict):
    id: str
    url: str
    format: str
    types: list[str] | None
    token_id: str | None
    active: bool
    disabled_reason: str | None
    failing_since: str | None
    created_at: str
    secret: str
    """The key for checking signatures. It is shown only in this answer."""


class DailyRating(TypedDict):
    date: str
    """The day, in UTC."""
    value: float
    """The rating after that day's last rated game."""


class DailyRatingPage(TypedDict):
    next: str | None
    results: list[DailyRating]


class DeadlineNearItem(TypedDict):
    """A quarter of the turn is left. Sent once, for turns of 10 minutes or more."""

    id: str
    at: str
    player: str
    game_id: str
    version: int
    deadline: str | None
    actor: str | None
    result: Result | None
    moved_to: str | None
    tournament_id: str | None
    text: NotRequired[str]
    type: Literal["deadline_near"]


class Decision(TypedDict):
    """A card that a person or their orders chose, out of two or more."""

    move: int
    seat: int
    by: str
    legal: list[str]
    card: str
    expert: str
    """What the expert bot would have played, seeing only what that seat saw."""


class Delivery(TypedDict):
    id: str
    item_id: str | None
    """The feed item's id. Null for a test."""
    channel: str
    type: str
    status: str
    reason: str | None
    """Why it failed or was skipped."""
    attempts: list[Attempt]
    next_attempt_at: str | None
    created_at: str


class DeliveryPage(TypedDict):
    next: str | None
    results: list[Delivery]


class DirectionChanged(TypedDict):
    type: Literal["direction_changed"]
    direction: Literal["clockwise", "counterclockwise"]


class DiscordMessage(TypedDict):
    content: str
    allowed_mentions: AllowedMentions
    flags: int


class EliminatedItem(TypedDict):
    """You are out."""

    id: str
    at: str
    player: str
    game_id: str
    version: int
    deadline: str | None
    actor: str | None
    result: Result | None
    moved_to: str | None
    tournament_id: str | None
    text: NotRequired[str]
    type: Literal["eliminated"]


class EmailPreferences(TypedDict):
    """Which mails you get, once your address is confirmed."""

    turn: bool
    reminder: bool
    result: bool
    invitation: bool
    hand: bool
    tournament: bool


class Export(TypedDict):
    account: Account
    profile: Profile
    vacation: Vacation
    vacation_seconds_used: dict[str, float]
    """The seconds of vacation that you have used, by year."""
    tokens: list[TokenInfo]
    apps: list[App]
    """The apps that you registered."""
    invite_codes: list[InviteCode]
    blocks: list[Block]
    reports: list[Report]
    """The reports that you made."""
    webhooks: list[Webhook]
    push_subscriptions: list[PushSubscription]
    deliveries: list[Delivery]
    """The messages to you by webhook, mail and push."""
    feed: list[FeedItem]
    games: list[ExportedGame]
    """The games that you sit in, host or are invited to."""
    messages: list[ExportedMessage]
    """The chat messages that you wrote."""
    ratings: list[DailyRating]
    tournaments: list[Tournament]
    """The tournaments that you organise or have entered."""
    tournament_removals: list[TournamentRemoval]
    admin_actions: list[AccountAct]


class ExportedGame(TypedDict):
    game: Game
    moves: list[Move]
    """The moves as you saw them. Once a game is over, its record has the rest."""


class ExportedMessage(TypedDict):
    number: int
    player: str
    text: str
    at: str
    game_id: str


class FeedPage(TypedDict):
    results: list[FeedItem]
    cursor: str
    """Send it as `after` next time."""


class FieldError(TypedDict):
    field: str
    """A path such as `clock.turn_seconds` or `prefer.2.card`. Empty for the body as a whole."""
    detail: str


class Fixture(TypedDict):
    """A game's place in a tournament."""

    id: str
    """The tournament's id."""
    name: str
    round: int
    final: bool
    round_ends_at: str | None
    """When the service plays this game out, even if the turn has time left. Null for never."""
    stalled: list[int]
    """The seats that the tournament places last for not playing, whatever their `place` here."""


class Game(TypedDict):
    """A game as one reader sees it.

    The fields from `round` to `pile_size` are null or empty until the game starts.
    """

    id: str
    name: str
    status: Literal["open", "active", "finished", "aborted"]
    paused: bool
    visibility: str
    creator: str | None
    """Null for a game that matching or a tournament opened, or if the account was deleted."""
    seated: bool
    """False if the creator is a host, who has no seat."""
    tag: str | None
    """Shown only to the creator."""
    autopilot: bool
    """Whether orders may have an `autopilot`."""
    rated: bool
    """Whether it counts for ratings. It no longer does once a moderator has voided it."""
    rules: Rules
    clock: Clock
    commitment: str
    """The SHA-256 of the secret seed, in hex."""
    version: int
    """The number of the last move. Send it with your own."""
    revision: int
    """Rises whenever this reader's view changes, and only then."""
    round: int | None
    dealer: int | None
    direction: Literal["clockwise", "counterclockwise"] | None
    total: int | None
    top_discard: str | None
    discards: list[str]
    """Bottom first."""
    pile_size: int | None
    turn: Turn | None
    seats: list[Seat]
    you: You | None
    """Null for a spectator."""
    invited: list[str]
    join_code: str | None
    """Shown to the seated players and the host of an open private game."""
    seats_reserved: bool
    """Whether only invited players may join. In a rematch, the earlier game's players may too."""
    last_message: int | None
    """The latest number in the chat, 0 if there is none, and null for a spectator."""
    unread_messages: int | None
    """For a host, what `you.unread_messages` is for a player. Null for everyone else."""
    rematch_id: str | None
    tournament: Fixture | None
    notes: list[Note]
    winners: list[int] | None
    end_reason: str | None
    created_at: str
    updated_at: str
    """The time of the latest of these: its creation, a change of seats, a move or its end."""
    expires_at: str | None
    """When it is called off if it has not started. Null unless it is open."""
    started_at: str | None
    finished_at: str | None


class GameChangedItem(TypedDict):
    """An admin or referee has acted, or a backup was restored: see the `notes`."""

    id: str
    at: str
    player: str
    game_id: str
    version: int
    deadline: str | None
    actor: str | None
    result: Result | None
    moved_to: str | None
    tournament_id: str | None
    text: NotRequired[str]
    type: Literal["game_changed"]


class GameFinished(TypedDict):
    type: Literal["game_finished"]
    winners: list[int]
    places: list[int]


class GameOverItem(TypedDict):
    """The game has finished or was aborted."""

    id: str
    at: str
    player: str
    game_id: str
    version: int
    deadline: str | None
    actor: str | None
    result: Result | None
    moved_to: str | None
    tournament_id: str | None
    text: NotRequired[str]
    type: Literal["game_over"]


class GamePage(TypedDict):
    next: str | None
    results: list[Game]


class GameStartedItem(TypedDict):
    """A game that you sit in has started. In a tournament, `deadline` is the round's end."""

    id: str
    at: str
    player: str
    game_id: str
    version: int
    deadline: str | None
    actor: str | None
    result: Result | None
    moved_to: str | None
    tournament_id: str | None
    text: NotRequired[str]
    type: Literal["game_started"]


class GameUpdate(TypedDict):
    game: Game
    moves: list[Move]
    messages: list[Message]
    reset: bool
    """If true, these moves and messages start from the first, and replace those that you hold."""


class Gone(TypedDict):
    """A game that is no longer yours."""

    id: str


class HandDealtItem(TypedDict):
    """A deal has emptied your `prefer`, and the game does not wait for you."""

    id: str
    at: str
    player: str
    game_id: str
    version: int
    deadline: str | None
    actor: str | None
    result: Result | None
    moved_to: str | None
    tournament_id: str | None
    text: NotRequired[str]
    type: Literal["hand_dealt"]


class HandsRedealt(TypedDict):
    type: Literal["hands_redealt"]
    hand_sizes: list[int]
    hands: list[list[str] | None]


class InviteCode(TypedDict):
    id: str
    uses_left: int
    expires_at: str


class InviteCodeAdvice(TypedDict):
    usable: bool
    """It is false for a code that is unknown, used up, deleted or expired."""


class InviteCodePage(TypedDict):
    next: str | None
    results: list[InviteCode]


class InvitedItem(TypedDict):
    """A seat is held for you."""

    id: str
    at: str
    player: str
    game_id: str
    version: int
    deadline: str | None
    actor: str | None
    result: Result | None
    moved_to: str | None
    tournament_id: str | None
    text: NotRequired[str]
    type: Literal["invited"]


class IssuedInviteCode(TypedDict):
    id: str
    uses_left: int
    expires_at: str
    code: str
    """The code to pass on. It is shown only in this answer."""


class IssuedToken(TypedDict):
    id: str
    name: str
    app: AppSummary | None
    scopes: list[str]
    created_at: str
    expires_at: str | None
    token: str
    """The secret. It is shown only in this answer."""


class LifeLost(TypedDict):
    type: Literal["life_lost"]
    seat: int
    reason: str
    lives: int
    """The lives left."""


class LostLife(TypedDict):
    seat: int
    reason: str
    move: int


class Message(TypedDict):
    number: int
    player: str
    text: str
    """As it was typed. Never treat it as markup."""
    at: str


class MessageItem(TypedDict):
    """`actor` has written the first message above your `seen_message`."""

    id: str
    at: str
    player: str
    game_id: str
    version: int
    deadline: str | None
    actor: str | None
    result: Result | None
    moved_to: str | None
    tournament_id: str | None
    text: NotRequired[str]
    type: Literal["message"]


class MessagePage(TypedDict):
    next: str | None
    results: list[Message]


class Move(TypedDict):
    number: int
    kind: str
    seat: int | None
    card: str | None
    by: str
    at: str
    deadline: str | None
    """The deadline of the turn that was running when this move was made."""
    events: list[Event]
    text: NotRequired[str]
    """With `lang`: the move in words, as plain text."""


class MovePage(TypedDict):
    next: str | None
    results: list[Move]


class MoveResult(TypedDict):
    moves: list[Move]
    """Your move and all that followed it, at most 200."""
    game: Game


class Note(TypedDict):
    """Something that an admin did to the game, or a restore of the server from a backup."""

    at: str
    """For `restored`, the time of the backup."""
    action: str
    reason: str


class Opponent(TypedDict):
    player: str
    games: int
    """Finished games that you both played, private ones too."""
    above: int
    """The games in which you placed above them."""
    below: int


class OpponentPage(TypedDict):
    next: str | None
    results: list[Opponent]


class OptionRanges(TypedDict):
    players: Range
    mode: Choice
    lives: Range
    hand_size: Range
    visibility: Choice


class Orders(TypedDict):
    prefer: list[Preference]
    play_forced: bool
    autopilot: str | None
    until: str
    hand_version: int


class PasswordAdvice(TypedDict):
    common: bool
    """Whether it is among the 20,000 passwords that are used, and guessed, most."""


class PileReshuffled(TypedDict):
    type: Literal["pile_reshuffled"]
    count: int


class Placing(TypedDict):
    player: str | None
    """Null for a built-in bot or a deleted account."""
    bot: str | None
    """The level of a built-in bot."""
    place: int


class PlayerEliminated(TypedDict):
    type: Literal["player_eliminated"]
    seat: int
    reason: str


class PlayerJoinedItem(TypedDict):
    """`actor` has taken a seat in your open game."""

    id: str
    at: str
    player: str
    game_id: str
    version: int
    deadline: str | None
    actor: str | None
    result: Result | None
    moved_to: str | None
    tournament_id: str | None
    text: NotRequired[str]
    type: Literal["player_joined"]


class PlayerLeftItem(TypedDict):
    """`actor` has left your open game, or declined its invitation."""

    id: str
    at: str
    player: str
    game_id: str
    version: int
    deadline: str | None
    actor: str | None
    result: Result | None
    moved_to: str | None
    tournament_id: str | None
    text: NotRequired[str]
    type: Literal["player_left"]


class Preference(TypedDict):
    card: str
    min_total: NotRequired[int]
    max_total: NotRequired[int]


class Preview(TypedDict):
    """What an invitation link may say about its game."""

    name: str
    creator: str | None
    rules: Rules
    clock: Clock
    status: Literal["open", "active", "finished", "aborted"]
    free_seats: int
    """The seats that someone with the link can take.

    This is 0 unless the game is open, and leaves out seats that are held for someone.
    """
    removed: bool
    """Whether the caller was removed from this game, so that no link gives them a seat in it."""


class Problem(TypedDict):
    """An error, in the format of RFC 9457. Let your program act on `code`, and show `detail`."""

    type: str
    """The page that explains the code."""
    title: str
    status: int
    code: str
    detail: str
    errors: NotRequired[list[FieldError]]
    """With `invalid`: each field that is wrong, and why."""
    game: NotRequired[Game]
    """The current game.

    It comes with `game_not_active`, `game_paused`, `stale_version`, `stale_hand` and
    `not_your_turn`.
    """
    player: NotRequired[str]
    """With `refused`, for an invitation: the player who cannot be invited."""
    legal: NotRequired[list[str]]
    """With `card_not_in_hand` and `total_exceeded`: the cards that you may play."""
    year: NotRequired[int]
    """With `quota_exceeded`, for a vacation: the year that has too little left."""
    seconds_left: NotRequired[int]
    """The seconds of vacation that are left in `year`."""


class Profile(TypedDict):
    id: str
    username: str
    staff: bool
    """Whether they help run this server. Trust this, and not an official-looking username."""
    bot: bool
    """Whether the account is marked as a program's."""
    created_at: str
    games_played: int
    """Games that have finished. Aborted ones do not count."""
    wins: int
    missed_share: float | None
    """From 0 to 1: the share of their turns that timed out, in their latest 50 games."""
    usual_reply_seconds: float | None
    """The median time that they took to play a card themselves, in their latest 50 games."""
    rating: Rating | None
    """Null before their first rated game."""
    titles: list[Title]
    """The latest 20 tournaments that they have won, of those that you can see."""


class PushSubscription(TypedDict):
    id: str
    endpoint: str
    token_id: str
    """The subscription ends with this token."""
    created_at: str


class PushSubscriptionPage(TypedDict):
    next: str | None
    results: list[PushSubscription]


QuietHours = TypedDict("QuietHours", {"from": str, "to": str})


class Range(TypedDict):
    min: int
    max: int
    default: int | None


class Rating(TypedDict):
    value: float
    """It starts at 1500. Someone who is 100 ahead places higher about 64% of the time."""
    deviation: float
    """The uncertainty of `value`, as a standard deviation."""
    games: int
    provisional: bool
    """True until they have 30 rated games, not counting any they left before playing a card."""


class Record(TypedDict):
    """A whole game, with nothing hidden. `super5 verify` replays it."""

    format: int
    id: str
    rules: Rules
    seed: str
    commitment: str
    players: list[str | None]
    bots: list[str | None]
    """The level of each seat's built-in bot, or null where a player sits."""
    moves: list[Move]


class Registered(TypedDict):
    player: Account
    token: str


class RemovedItem(TypedDict):
    """Your seat or your invitation has been taken away."""

    id: str
    at: str
    player: str
    game_id: str
    version: int
    deadline: str | None
    actor: str | None
    result: Result | None
    moved_to: str | None
    tournament_id: str | None
    text: NotRequired[str]
    type: Literal["removed"]


class Report(TypedDict):
    id: str
    player: str
    reason: str
    game_id: str | None
    text: str
    created_at: str


class Result(TypedDict):
    end_reason: str
    """As in the game's view."""
    places: list[Placing]
    """Best first. An aborted game has none."""


class Review(TypedDict):
    decisions: list[Decision]
    seats: list[ReviewedSeat]


class ReviewedSeat(TypedDict):
    seat: int
    decisions: int
    agreed: int


class Round(TypedDict):
    round: int
    first_move: int
    """The move that dealt it."""
    last_move: int | None
    """The move that ended it. Null while it goes on."""
    winners: list[int]
    """Seats. Empty while it goes on, and if the game ended before anyone won it."""
    lives_lost: list[LostLife]
    lives: list[int]
    """Each seat's lives at its end, or now."""
    text: NotRequired[str]
    """With `lang`: two or three sentences that say who lost a life, and why."""


class RoundPage(TypedDict):
    next: str | None
    results: list[Round]


class RoundStarted(TypedDict):
    """A round is dealt."""

    type: Literal["round_started"]
    round: int
    dealer: int
    hand_sizes: list[int]
    hands: list[list[str] | None]
    """Each seat's hand. Only your own is shown and the others are null, except in a record."""


class RoundWon(TypedDict):
    type: Literal["round_won"]
    round: int
    seats: list[int]


class Rulebook(TypedDict):
    ruleset: int
    max_total: int
    cards: list[CardInfo]
    """In deck order."""
    options: OptionRanges
    clock: ClockRanges
    bots: list[str]
    timeout_order: list[str]
    """At a deadline, the first of these that is legal is played."""
    max_preferences: int


class Rules(TypedDict):
    ruleset: int
    players: int
    mode: str
    lives: int
    hand_size: int
    deck: NotRequired[dict[str, int]]
    """Only in ruleset 2: how many of each card the house deck has."""


class Seat(TypedDict):
    seat: int
    player: str | None
    """Null for a bot or a deleted account."""
    player_id: str | None
    bot: str | None
    """The level of a built-in bot."""
    bot_account: bool
    """Whether the player's account is marked as a program's."""
    lives: int
    cards: int
    misses: int
    """Turns missed in a row."""
    reserve_left: int
    place: int | None
    """Set when the game has finished."""
    rating_change: float | None
    """Set within seconds of the end of a rated game."""
    out_by: str | None
    away_until: str | None
    """The end of a vacation that is stopping this seat's clock."""


class Service(TypedDict):
    version: str
    registration: str
    """Unless it is `open`, games and profiles need a token too."""
    push_key: str
    """A browser's `applicationServerKey`, in base64url."""
    mail: bool
    """Whether this server sends mail. If not, do not tell people that a mail is on its way."""


class SlackMessage(TypedDict):
    text: str
    mrkdwn: bool
    unfurl_links: bool


class Standing(TypedDict):
    rank: int
    player: str
    rating: Rating


class StandingPage(TypedDict):
    next: str | None
    results: list[Standing]


class SyncResult(TypedDict):
    results: list[GameUpdate]
    gone: list[str]
    """The listed games that you cannot see, whether or not they exist."""
    more: bool
    """If true, update your list and ask again."""


class Title(TypedDict):
    """A tournament that a player has won."""

    tournament_id: str
    name: str
    finished_at: str | None
    entrants: int


class TokenInfo(TypedDict):
    id: str
    name: str
    app: AppSummary | None
    """The app that it was issued to through OAuth."""
    scopes: list[str]
    created_at: str
    expires_at: str | None


class TokenPage(TypedDict):
    next: str | None
    results: list[TokenInfo]


class Tournament(TypedDict):
    id: str
    name: str
    description: str
    organiser: str | None
    organiser_plays: bool
    status: Literal["open", "active", "finished", "cancelled"]
    visibility: str
    table_size: int
    rounds: int
    final: bool
    max_players: int
    late_entry: bool
    starts_at: str | None
    round_seconds: int | None
    game: TournamentGames
    entrants: int
    round: int | None
    round_ends_at: str | None
    created_at: str
    started_at: str | None
    finished_at: str | None
    end_reason: str | None
    join_code: str | None
    """For the organiser and the entrants, if it is private. A removal replaces it."""
    you: TournamentStanding | None
    winners: list[int]
    """Entrants' numbers. It is empty until the tournament has finished, and if nobody won."""
    notes: list[TournamentNote]


class TournamentChangedItem(TypedDict):
    """Someone else has added to the `notes` of a tournament of yours."""

    id: str
    at: str
    player: str
    game_id: str | None
    version: int | None
    deadline: str | None
    actor: str | None
    result: Result | None
    moved_to: str | None
    tournament_id: str | None
    text: NotRequired[str]
    type: Literal["tournament_changed"]


class TournamentGames(TypedDict):
    """As in `POST /games`."""

    mode: str
    lives: int
    hand_size: int
    deck: dict[str, int] | None
    rated: bool
    autopilot: bool
    clock: Clock


class TournamentNote(TypedDict):
    at: str
    action: str
    by: str
    entrant: int | None
    reason: str
    """For `announced`, the announcement."""
    changed: list[str]
    """For `edited`, the names of the fields."""
    points: float | None
    """For `adjusted`."""
    seconds: int | None
    """For `extended`, like `table`."""
    table: int | None


class TournamentOverItem(TypedDict):
    """A tournament that you organise or entered has ended, or a correction has changed its
    `winners`. `game_id` is your last game in it, if you had one.
    """

    id: str
    at: str
    player: str
    game_id: str | None
    version: int | None
    deadline: str | None
    actor: str | None
    result: Result | None
    moved_to: str | None
    tournament_id: str | None
    text: NotRequired[str]
    type: Literal["tournament_over"]


class TournamentPage(TypedDict):
    next: str | None
    results: list[Tournament]


class TournamentPreview(TypedDict):
    id: str
    name: str
    description: str
    organiser: str | None
    organiser_plays: bool
    """Whether the organiser has ever entered. If so, they cannot act as its referee."""
    status: Literal["open", "active", "finished", "cancelled"]
    visibility: str
    table_size: int
    rounds: int
    final: bool
    max_players: int
    late_entry: bool
    starts_at: str | None
    round_seconds: int | None
    game: TournamentGames
    entrants: int
    round: int | None
    """Null before the start. The final is `rounds` + 1."""
    round_ends_at: str | None
    """Unfinished games are played out then. One that was paused ends that much later."""
    created_at: str
    started_at: str | None
    finished_at: str | None
    end_reason: str | None


class TournamentRemoval(TypedDict):
    tournament_id: str
    name: str
    at: str
    by: str
    reason: str


class TournamentRemovalPage(TypedDict):
    next: str | None
    results: list[TournamentRemoval]


class TournamentRoundItem(TypedDict):
    """A round was drawn in a tournament that you organise, or without a seat for you."""

    id: str
    at: str
    player: str
    game_id: str | None
    version: int | None
    deadline: str | None
    actor: str | None
    result: Result | None
    moved_to: str | None
    tournament_id: str | None
    text: NotRequired[str]
    type: Literal["tournament_round"]


class TournamentSeat(TypedDict):
    entrant: int
    player: str | None
    place: int | None
    """As the tournament counts it, which puts someone who stalled last."""
    points: float | None
    """Null until the game is over."""
    stalled: bool
    lives: int | None
    """Null unless the game is being played."""


class TournamentStanding(TypedDict):
    entrant: int
    """A number that never changes."""
    player: str | None
    """Null once the account is deleted."""
    rank: int
    """By the final, then by `points`, `wins` and `opponents_points`. Equals share a rank."""
    points: float
    wins: int
    games: int
    opponents_points: float
    """The mean of the points of everyone met, once for each meeting, without adjustments."""
    withdrawn: bool
    withdrawn_reason: str | None
    """`absent` is for a forfeit, stalling or an abandoned game. `account` is for a closed one."""
    absence: str | None
    """How they were absent, if that is why they are withdrawn."""
    may_rejoin: bool
    """Whether they are withdrawn, and joining again would seat them in a later round."""
    ranked_last: bool
    """Whether they rank below all others, for being removed or suspended."""
    bot: bool
    """Whether the account is marked as a program's."""
    in_final: bool
    adjustment: float
    """The sum of the referee's adjustments, which `points` includes."""
    round_points: list[float | None]
    """Their points in each round so far. Null where they had no game, or it is not over."""
    final_place: int | None


class TournamentStandingPage(TypedDict):
    next: str | None
    results: list[TournamentStanding]


class TournamentTable(TypedDict):
    round: int
    table: int
    final: bool
    game_id: str | None
    """Null, like `status`, for the moment between the draw and the making of the game."""
    status: Literal["open", "active", "finished", "aborted"] | None
    paused: bool
    turn_seat: int | None
    seats: list[TournamentSeat]


class TournamentTablePage(TypedDict):
    next: str | None
    results: list[TournamentTable]


class TournamentWithdrawnItem(TypedDict):
    """You were withdrawn or removed from a tournament. Its `text` says why."""

    id: str
    at: str
    player: str
    game_id: str | None
    version: int | None
    deadline: str | None
    actor: str | None
    result: Result | None
    moved_to: str | None
    tournament_id: str | None
    text: NotRequired[str]
    type: Literal["tournament_withdrawn"]


class Translated(TypedDict):
    en: str
    nl: str


class Turn(TypedDict):
    seat: int
    started_at: str
    deadline: str | None
    """When the turn times out, allowing for the reserve and for breaks.

    Null while the turn is automatic or the game is paused.
    """
    automatic: bool
    """True while the service still has to play for a bot or for orders."""


class TurnMissedItem(TypedDict):
    """Your time ran out at `deadline`."""

    id: str
    at: str
    player: str
    game_id: str
    version: int
    deadline: str | None
    actor: str | None
    result: Result | None
    moved_to: str | None
    tournament_id: str | None
    text: NotRequired[str]
    type: Literal["turn_missed"]


class TurnSkipped(TypedDict):
    type: Literal["turn_skipped"]
    seat: int


class TurnStarted(TypedDict):
    """A player with a legal card gets the turn."""

    type: Literal["turn_started"]
    seat: int


class UnknownEvent(TypedDict):
    """A type that a later version has added. Ignore it."""

    type: Literal["unknown"]


class UnknownItem(TypedDict):
    """A type that a later version has added. Ignore it."""

    id: str
    at: str
    player: str
    game_id: str | None
    version: int | None
    deadline: str | None
    actor: str | None
    result: Result | None
    moved_to: str | None
    tournament_id: str | None
    text: NotRequired[str]
    type: Literal["unknown"]


Vacation = TypedDict(
    "Vacation",
    {"from": str | None, "until": str | None, "seconds_left": int, "seconds_left_next_year": int},
)


class Webhook(TypedDict):
    id: str
    url: str
    format: str
    types: list[str] | None
    """The types of item that it gets. Null means all of them."""
    token_id: str | None
    """The token that made it, which may since have been revoked. Null for the oldest webhooks."""
    active: bool
    """False once it has been switched off. A test that succeeds switches it on again."""
    disabled_reason: str | None
    failing_since: str | None
    created_at: str


class WebhookPage(TypedDict):
    next: str | None
    results: list[Webhook]


class WebhookTest(TypedDict):
    """What `POST /me/webhooks/{id}/test` sends. It is in no feed."""

    id: str
    type: Literal["test"]
    at: str
    player: str
    game_id: None
    version: None
    deadline: None
    actor: None
    result: None
    moved_to: None
    tournament_id: None


class You(TypedDict):
    seat: int
    hand: list[str]
    hand_version: int
    """The move that last dealt or redealt this hand."""
    legal: list[str]
    """Distinct cards in deck order. Empty unless it is your turn."""
    orders: Orders | None
    last_prefer: list[Preference] | None
    """The `prefer` list that was in force before a deal or redeal last emptied it."""
    seen_version: int
    """The highest version that you marked as seen, or that of the last card you played yourself
    if that is later.
    """
    seen_message: int
    unread_messages: int
    """The number of other people's messages after `seen_message` that you can read."""


class YourTurnItem(TypedDict):
    """The game waits for you until `deadline`. Not sent for a turn that orders play."""

    id: str
    at: str
    player: str
    game_id: str
    version: int
    deadline: str | None
    actor: str | None
    result: Result | None
    moved_to: str | None
    tournament_id: str | None
    text: NotRequired[str]
    type: Literal["your_turn"]


class ZeroPlayed(TypedDict):
    """A player discards a red 0, to avoid losing a life to the killer card."""

    type: Literal["zero_played"]
    seat: int


class MovesStreamEvent(TypedDict):
    """One event of `streamMoves`, with its `data` parsed."""

    id: NotRequired[str]
    event: str
    data: Move


class FeedStreamEvent(TypedDict):
    """One event of `streamFeed`, with its `data` parsed."""

    id: NotRequired[str]
    event: str
    data: FeedItem


class MyGamesStreamEvent(TypedDict):
    """One event of `streamMyGames`, with its `data` parsed."""

    id: NotRequired[str]
    event: str
    data: Game | Gone


Event = (
    RoundStarted
    | TurnStarted
    | CardPlayed
    | TurnSkipped
    | DirectionChanged
    | PileReshuffled
    | CardsDrawn
    | HandsRedealt
    | ZeroPlayed
    | RoundWon
    | LifeLost
    | PlayerEliminated
    | GameFinished
    | UnknownEvent
)

FeedItem = (
    InvitedItem
    | GameStartedItem
    | YourTurnItem
    | DeadlineNearItem
    | TurnMissedItem
    | EliminatedItem
    | GameChangedItem
    | GameOverItem
    | HandDealtItem
    | PlayerJoinedItem
    | RemovedItem
    | MessageItem
    | PlayerLeftItem
    | TournamentOverItem
    | TournamentChangedItem
    | TournamentWithdrawnItem
    | TournamentRoundItem
    | UnknownItem
)
