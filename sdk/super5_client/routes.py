"""A method for each route.

`make schema` writes this file from the service's OpenAPI document.
"""

from collections.abc import Iterator
from typing import Literal

from super5_client import types
from super5_client.transport import OMIT, ServerEvent, Transport, new_key, segment


class Routes(Transport):
    def register(
        self,
        *,
        username: str,
        password: str,
        email: str | None = OMIT,
        language: str = OMIT,
        time_zone: str = OMIT,
        invite_code: str | None = OMIT,
    ) -> types.Registered:
        """Register, and get a first token."""
        return self._call(
            "POST",
            "/players",
            body={
                "username": username,
                "password": password,
                "email": email,
                "language": language,
                "time_zone": time_zone,
                "invite_code": invite_code,
            },
            repeatable=False,
        )

    def create_game(
        self,
        *,
        players: int,
        name: str = OMIT,
        visibility: Literal["private", "public"] = OMIT,
        invite: list[str] = OMIT,
        bots: list[str] = OMIT,
        seats_reserved: bool = OMIT,
        mode: Literal["standard", "quick"] = OMIT,
        lives: int = OMIT,
        hand_size: int = OMIT,
        clock: types.ClockOptions = OMIT,
        autopilot: bool = OMIT,
        rated: bool = OMIT,
        deck: types.HouseDeck | None = OMIT,
        seated: bool = OMIT,
        tag: str = OMIT,
        idempotency_key: str | None = None,
    ) -> types.Game:
        """Create a game.

        You get seat 0 unless you host. Bots sit down at once and each invitation holds a
        seat. The game starts when its last seat is taken.
        """
        return self._call(
            "POST",
            "/games",
            body={
                "players": players,
                "name": name,
                "visibility": visibility,
                "invite": invite,
                "bots": bots,
                "seats_reserved": seats_reserved,
                "mode": mode,
                "lives": lives,
                "hand_size": hand_size,
                "clock": clock,
                "autopilot": autopilot,
                "rated": rated,
                "deck": deck,
                "seated": seated,
                "tag": tag,
            },
            headers={"Idempotency-Key": idempotency_key or new_key()},
        )

    def list_games(
        self,
        *,
        joinable: bool = OMIT,
        limit: int = OMIT,
        mode: Literal["standard", "quick"] = OMIT,
        players: int = OMIT,
        rated: bool = OMIT,
        status: Literal["open", "active", "finished", "aborted"] = OMIT,
    ) -> Iterator[types.Game]:
        """List public games, newest first."""
        return self._pages(
            "/games",
            {
                "joinable": joinable,
                "limit": limit,
                "mode": mode,
                "players": players,
                "rated": rated,
                "status": status,
            },
        )

    def play_card(
        self, id: str, *, card: str, version: int, orders: types.OrdersRequest | None = OMIT
    ) -> types.MoveResult:
        """Play a card.

        Safe to send again: if move `version + 1` is already this card from you, the answer is
        200 and nothing changes. A 2xx is sent only once the move is durable. A legal move
        that gets a 5xx earns its turn extra time instead of a timeout.
        """
        return self._call(
            "POST",
            f"/games/{segment(id)}/moves",
            body={"card": card, "version": version, "orders": orders},
        )

    def list_moves(
        self,
        id: str,
        *,
        after: int = OMIT,
        as_: Literal["spectator"] = OMIT,
        lang: str = OMIT,
        limit: int = OMIT,
    ) -> Iterator[types.Move]:
        """List a game's moves, oldest first."""
        return self._pages(
            f"/games/{segment(id)}/moves", {"after": after, "as": as_, "lang": lang, "limit": limit}
        )

    def list_apps(self, *, limit: int = OMIT) -> Iterator[types.App]:
        """List the apps that you registered.

        To see the apps that you have authorised, list your tokens.
        """
        return self._pages("/apps", {"limit": limit})

    def create_app(self, *, name: str, redirect_uris: list[str] = OMIT) -> types.App:
        """Register an app, so that players can authorise it without giving it their password.

        It is a public OAuth client, with no secret. The OAuth endpoints are listed at
        `/.well-known/oauth-authorization-server`.
        """
        return self._call(
            "POST", "/apps", body={"name": name, "redirect_uris": redirect_uris}, repeatable=False
        )

    def delete_app(self, client_id: str) -> None:
        """Delete an app, which revokes every token that was issued to it."""
        self._call("DELETE", f"/apps/{segment(client_id)}")

    def confirm_email(self, *, token: str) -> None:
        """Confirm an address, with the last part of the mail's link."""
        self._call("POST", "/email/confirm", body={"token": token}, repeatable=False)

    def get_game(self, id: str, *, as_: Literal["spectator"] = OMIT) -> types.Game:
        """Read a game."""
        return self._call("GET", f"/games/{segment(id)}", query={"as": as_})

    def edit_game(
        self,
        id: str,
        *,
        players: int = OMIT,
        name: str = OMIT,
        visibility: Literal["private", "public"] = OMIT,
        invite: list[str] = OMIT,
        bots: list[str] = OMIT,
        seats_reserved: bool = OMIT,
    ) -> types.Game:
        """Change your open game.

        Each field replaces what was there, and the game starts if that fills the table.
        Naming `invite`, `players` or `visibility` opens a rematch's free seats to strangers,
        unless `seats_reserved` says otherwise. One that changes nothing is a 200 even after
        the start.
        """
        return self._call(
            "PATCH",
            f"/games/{segment(id)}",
            body={
                "players": players,
                "name": name,
                "visibility": visibility,
                "invite": invite,
                "bots": bots,
                "seats_reserved": seats_reserved,
            },
        )

    def join_game(self, id: str, *, code: str | None = OMIT) -> types.Game:
        """Take a seat in an open game."""
        return self._call("POST", f"/games/{segment(id)}/join", body={"code": code})

    def leave_game(self, id: str) -> None:
        """Leave an open game, or decline an invitation.

        The creator's leaving cancels the game.
        """
        self._call("POST", f"/games/{segment(id)}/leave")

    def list_messages(
        self, id: str, *, after: int = OMIT, limit: int = OMIT
    ) -> Iterator[types.Message]:
        """Read the table's chat, oldest first.

        The numbers have gaps for messages that are hidden, deleted, or from someone you
        block.
        """
        return self._pages(f"/games/{segment(id)}/messages", {"after": after, "limit": limit})

    def send_message(
        self, id: str, *, text: str, idempotency_key: str | None = None
    ) -> types.Message:
        """Write in the table's chat.

        It is for the players and the host, until 30 days after the game's end.
        """
        return self._call(
            "POST",
            f"/games/{segment(id)}/messages",
            body={"text": text},
            headers={"Idempotency-Key": idempotency_key or new_key()},
        )

    def get_orders(self, id: str) -> types.Orders:
        """Read your standing orders.

        With none in force, `prefer` is empty and nothing is switched on.
        """
        return self._call("GET", f"/games/{segment(id)}/orders")

    def set_orders(
        self,
        id: str,
        *,
        prefer: list[types.PreferenceRequest] = OMIT,
        play_forced: bool = OMIT,
        autopilot: str | None = OMIT,
        until: Literal["new_hand", "game_end"] = OMIT,
        hand_version: int | None = OMIT,
    ) -> types.MoveResult:
        """Replace your standing orders.

        On your own turn they apply at once, and `moves` holds what was played.
        """
        return self._call(
            "PUT",
            f"/games/{segment(id)}/orders",
            body={
                "prefer": prefer,
                "play_forced": play_forced,
                "autopilot": autopilot,
                "until": until,
                "hand_version": hand_version,
            },
        )

    def clear_orders(self, id: str) -> None:
        """Clear your standing orders."""
        self._call("DELETE", f"/games/{segment(id)}/orders")

    def remove_player(self, id: str, username: str) -> None:
        """Take away a seat or an invitation in your open game.

        That player cannot join again unless invited anew. A private game gets a new
        `join_code`.
        """
        self._call("DELETE", f"/games/{segment(id)}/players/{segment(username)}")

    def preview_game(self, id: str, *, code: str | None = OMIT) -> types.Preview:
        """Preview a game from its invitation link.

        This does not take a seat. It is a POST so that the join code stays out of URLs and
        logs.
        """
        return self._call("POST", f"/games/{segment(id)}/preview", body={"code": code})

    def get_record(self, id: str) -> types.Record:
        """Read the whole record of a game that is over, with its seed and every hand."""
        return self._call("GET", f"/games/{segment(id)}/record")

    def rematch(self, id: str) -> types.Game:
        """Ask for a rematch.

        The first to ask gets a 201 and a new game with the same options and bots, which
        invites the other people. They get a 200 and their seat in it. Those whom the first
        may not invite are left out. No stranger can take a seat, unless its creator frees it.
        """
        return self._call("POST", f"/games/{segment(id)}/rematch")

    def resign(self, id: str) -> types.Game:
        """Resign, on anyone's turn."""
        return self._call("POST", f"/games/{segment(id)}/resign")

    def get_review(self, id: str) -> types.Review:
        """Compare each card played in a game that is over with the expert bot's choice.

        The expert is strong, but it is not always right. The first request starts computing
        the review, and the answer is a 202 until that is done.
        """
        return self._when_ready(f"/games/{segment(id)}/review")

    def list_rounds(
        self, id: str, *, as_: Literal["spectator"] = OMIT, lang: str = OMIT, limit: int = OMIT
    ) -> Iterator[types.Round]:
        """List a game's rounds, oldest first, with who won each and who lost a life."""
        return self._pages(
            f"/games/{segment(id)}/rounds", {"as": as_, "lang": lang, "limit": limit}
        )

    def mark_seen(self, id: str, *, version: int = OMIT, message: int = OMIT) -> None:
        """Mark moves or messages as seen.

        `you.seen_version` never goes down, and no other player can find it out. When a player
        comes back, show them the moves after it.
        """
        self._call(
            "PUT", f"/games/{segment(id)}/seen", body={"version": version, "message": message}
        )

    def start_game(self, id: str) -> types.Game:
        """Start your game with those who are seated."""
        return self._call("POST", f"/games/{segment(id)}/start")

    def stream_moves(
        self, id: str, *, after: int = OMIT, as_: Literal["spectator"] = OMIT, lang: str = OMIT
    ) -> Iterator[ServerEvent[types.Move]]:
        """Follow a game's moves as server-sent events.

        Each event is named `move`, and its id is the move's number. The stream ends with the
        game, and resuming it then is a 204. If the game has a note `restored`, a resumed
        stream repeats the moves made since that backup, because yours may be ones that were
        undone.
        """
        return self._events(
            f"/games/{segment(id)}/stream", {"after": after, "as": as_, "lang": lang}
        )

    def check_invite_code(self, *, code: str) -> types.InviteCodeAdvice:
        """Check whether someone can register with an invite code, before they fill in a form.

        This does not use the code. It is a POST so that the code stays out of URLs and logs.
        """
        return self._call("POST", "/invite-codes/check", body={"code": code}, repeatable=False)

    def get_leaderboard(
        self, *, bots: bool = OMIT, limit: int = OMIT, provisional: bool = OMIT
    ) -> Iterator[types.Standing]:
        """List the best players, highest rating first.

        A player is listed if their rating is not provisional and they have finished a rated
        game in the last 90 days.
        """
        return self._pages(
            "/leaderboard", {"bots": bots, "limit": limit, "provisional": provisional}
        )

    def match(
        self,
        *,
        players: int,
        mode: Literal["standard", "quick"] = OMIT,
        turn_seconds: int = OMIT,
        rated: bool = OMIT,
        idempotency_key: str | None = None,
    ) -> types.Game:
        """Find a game with strangers.

        You get a seat in the fullest open game that was matched with just these options, or a
        201 and a new one. Send an `Idempotency-Key`: without one, a repeat that arrives after
        the game has started finds you another. While you wait you may be moved to a fuller
        table: the feed then has a `removed` item with `moved_to`, and the same key gives the
        new game.
        """
        return self._call(
            "POST",
            "/match",
            body={"players": players, "mode": mode, "turn_seconds": turn_seconds, "rated": rated},
            headers={"Idempotency-Key": idempotency_key or new_key()},
        )

    def get_account(self) -> types.Account:
        """Read your account."""
        return self._call("GET", "/me")

    def update_account(
        self,
        *,
        email: str | None = OMIT,
        password: str = OMIT,
        bot: bool = OMIT,
        email_preferences: types.EmailPreferencesChange = OMIT,
        invitations: str = OMIT,
        language: str = OMIT,
        time_zone: str = OMIT,
        quiet_hours: types.QuietHoursChange | None = OMIT,
    ) -> types.Account:
        """Change your account.

        It needs the `account` scope, unless it names only `language`, `time_zone` or
        `quiet_hours`. A new time zone or new quiet hours apply from your next turn in each
        game. If you send `email` without `password`, the new address gets notices but no
        password reset links. Either way, the old address is notified if it was confirmed.
        """
        return self._call(
            "PATCH",
            "/me",
            body={
                "email": email,
                "password": password,
                "bot": bot,
                "email_preferences": email_preferences,
                "invitations": invitations,
                "language": language,
                "time_zone": time_zone,
                "quiet_hours": quiet_hours,
            },
        )

    def delete_account(self, *, password: str) -> None:
        """Delete your account.

        Its games are resigned, and stay readable with `"player": null` in your seat. The
        account is unusable at once. With hundreds of games, erasing it goes on after the
        answer.
        """
        self._call("DELETE", "/me", body={"password": password})

    def list_blocks(self, *, limit: int = OMIT) -> Iterator[types.Block]:
        """List the players whom you block."""
        return self._pages("/me/blocks", {"limit": limit})

    def block(self, username: str) -> None:
        """Block a player.

        They cannot invite you or join a game that you opened, and open invitations between
        you are withdrawn. Games that have started go on. The player is not notified.
        """
        self._call("PUT", f"/me/blocks/{segment(username)}")

    def unblock(self, username: str) -> None:
        """Stop blocking a player."""
        self._call("DELETE", f"/me/blocks/{segment(username)}")

    def resend_confirmation(self) -> None:
        """Have the mail that confirms your address sent again."""
        self._call("POST", "/me/email/confirmation", repeatable=False)

    def export_account(self) -> types.Export:
        """Download all your data, except what is still hidden from you.

        The answer is streamed. If the service has to stop partway, what you received is not
        valid JSON.
        """
        return self._call("GET", "/me/export")

    def read_feed(
        self, *, after: str = OMIT, lang: str = OMIT, limit: int = OMIT, wait: int = OMIT
    ) -> types.FeedPage:
        """Read your feed, or wait for its next item.

        Send each answer's `cursor` as the next `after`, and you get each item of every game
        once and in order.
        """
        return self._call(
            "GET", "/me/feed", query={"after": after, "lang": lang, "limit": limit, "wait": wait}
        )

    def stream_feed(
        self, *, after: str = OMIT, lang: str = OMIT
    ) -> Iterator[ServerEvent[types.FeedItem]]:
        """Follow your feed as server-sent events.

        An event's name is the item's `type`, and its id is the item's. A comment comes every
        15 seconds. The stream ends if its token is revoked.
        """
        return self._events("/me/feed/stream", {"after": after, "lang": lang})

    def list_my_games(
        self,
        *,
        limit: int = OMIT,
        my_turn: bool = OMIT,
        order: Literal["activity"] = OMIT,
        playing: bool = OMIT,
        role: Literal["player", "host"] = OMIT,
        status: str = OMIT,
        tag: str = OMIT,
    ) -> Iterator[types.Game]:
        """List your games, newest first.

        Paging `my_turn=true` never skips a game that waits for you throughout, though one
        whose deadline moves may come twice.
        """
        return self._pages(
            "/me/games",
            {
                "limit": limit,
                "my_turn": my_turn,
                "order": order,
                "playing": playing,
                "role": role,
                "status": status,
                "tag": tag,
            },
        )

    def stream_my_games(
        self, *, as_: Literal["spectator"] = OMIT
    ) -> Iterator[ServerEvent[types.Game | types.Gone]]:
        """Follow all your games on one connection.

        Each open or active one comes as an event `game`, and again when its view changes, its
        end included. Views in between may be skipped. An event `gone` names one that is no
        longer yours. There is no cursor: a new connection starts with all of them again.
        """
        return self._events("/me/games/stream", {"as": as_})

    def list_invitations(self, *, limit: int = OMIT) -> Iterator[types.Game]:
        """List the open games that hold a seat for you."""
        return self._pages("/me/invitations", {"limit": limit})

    def list_invite_codes(self, *, limit: int = OMIT) -> Iterator[types.InviteCode]:
        """List your invite codes that can still be used, without the codes themselves."""
        return self._pages("/me/invite-codes", {"limit": limit})

    def create_invite_code(self, *, uses: int = OMIT) -> types.IssuedInviteCode:
        """Make a code with which others can register during the next 14 days.

        Changing your password deletes your codes.
        """
        return self._call("POST", "/me/invite-codes", body={"uses": uses}, repeatable=False)

    def update_invite_code(self, id: str, *, uses_left: int) -> types.InviteCode:
        """Change how many more people can register with a code that you have shared.

        A code that is used up or has expired cannot be changed.
        """
        return self._call("PATCH", f"/me/invite-codes/{segment(id)}", body={"uses_left": uses_left})

    def delete_invite_code(self, id: str) -> None:
        """Delete an invite code."""
        self._call("DELETE", f"/me/invite-codes/{segment(id)}")

    def list_opponents(self, *, limit: int = OMIT, player: str = OMIT) -> Iterator[types.Opponent]:
        """List how you have done against each opponent, the most frequent opponent first."""
        return self._pages("/me/opponents", {"limit": limit, "player": player})

    def change_password(self, *, password: str, new_password: str) -> None:
        """Change your password, which revokes every token but this one.

        It also switches off the webhooks that other tokens made.
        """
        self._call(
            "POST",
            "/me/password",
            body={"password": password, "new_password": new_password},
            repeatable=False,
        )

    def list_push_subscriptions(self, *, limit: int = OMIT) -> Iterator[types.PushSubscription]:
        """List your push subscriptions."""
        return self._pages("/me/push-subscriptions", {"limit": limit})

    def subscribe_to_push(
        self, *, endpoint: str, keys: types.PushKeys, expiration_time: int | None = OMIT
    ) -> types.PushSubscription:
        """Have your feed items pushed to a browser.

        First subscribe in the browser, with the `push_key` from `GET /service`. Each push is
        a feed item with its `text` and a `url`. The subscription ends when this token does,
        or when the push server answers 404 or 410.
        """
        return self._call(
            "POST",
            "/me/push-subscriptions",
            body={"endpoint": endpoint, "expirationTime": expiration_time, "keys": keys},
            repeatable=False,
        )

    def unsubscribe_from_push(self, id: str) -> None:
        """End a push subscription."""
        self._call("DELETE", f"/me/push-subscriptions/{segment(id)}")

    def mark_games_seen(self, *, games: list[types.SeenGame]) -> None:
        """Say how far you have looked in several games.

        A game that you neither sit in nor host is skipped.
        """
        self._call("PUT", "/me/seen", body={"games": games})

    def sync_games(
        self, *, lang: str = OMIT, games: list[types.HeldGame] = OMIT
    ) -> types.SyncResult:
        """Get all that is new in your games.

        List what you hold. The answer has each listed game in which something is newer.
        Unless you list 1,000, it also has your other games that are open or active, or that
        ended in the last 30 days with moves that you have not seen. Those start after what
        you have marked as seen. An answer has at most 50 games, 2,000 moves and 1,000
        messages. It changes nothing.
        """
        return self._call("POST", "/me/sync", query={"lang": lang}, body={"games": games})

    def list_my_tournament_removals(
        self, *, limit: int = OMIT
    ) -> Iterator[types.TournamentRemoval]:
        """List the tournaments from which you were removed, latest first.

        They are no longer in your own list, and you can no longer read a private one.
        """
        return self._pages("/me/tournament-removals", {"limit": limit})

    def list_my_tournaments(
        self, *, limit: int = OMIT, status: str = OMIT
    ) -> Iterator[types.Tournament]:
        """List the tournaments that you organise or have entered, newest first."""
        return self._pages("/me/tournaments", {"limit": limit, "status": status})

    def get_vacation(self) -> types.Vacation:
        """Read your vacation and what is left of the allowance."""
        return self._call("GET", "/me/vacation")

    def start_vacation(
        self, *, until: str = OMIT, days: int = OMIT, from_: str | None = OMIT
    ) -> types.Vacation:
        """Go on vacation, now or later.

        Your clock stops in every game with `breaks`. You have one vacation at a time, so this
        replaces any that is going on or booked.
        """
        return self._call("PUT", "/me/vacation", body={"until": until, "days": days, "from": from_})

    def end_vacation(self) -> None:
        """Come back or cancel a booking, and keep the days that you did not use."""
        self._call("DELETE", "/me/vacation")

    def list_webhooks(self, *, limit: int = OMIT) -> Iterator[types.Webhook]:
        """List your webhooks.

        An app's token sees only the webhooks that it made, and they end when the token does.
        """
        return self._pages("/me/webhooks", {"limit": limit})

    def create_webhook(
        self,
        *,
        url: str,
        format: Literal["json", "discord", "slack"] = OMIT,
        types: list[str] | None = OMIT,
    ) -> types.CreatedWebhook:
        """Have your feed items posted to a URL."""
        return self._call(
            "POST",
            "/me/webhooks",
            body={"url": url, "format": format, "types": types},
            repeatable=False,
        )

    def delete_webhook(self, id: str) -> None:
        """Delete a webhook."""
        self._call("DELETE", f"/me/webhooks/{segment(id)}")

    def list_deliveries(self, id: str, *, limit: int = OMIT) -> Iterator[types.Delivery]:
        """List a webhook's deliveries, newest first, with each attempt's outcome."""
        return self._pages(f"/me/webhooks/{segment(id)}/deliveries", {"limit": limit})

    def test_webhook(self, id: str) -> types.Delivery:
        """Have an item of type `test` posted to a webhook.

        If the post succeeds, a webhook that was switched off is switched on again. If a
        password change switched it off, this works only when your token has the `account`
        scope.
        """
        return self._call("POST", f"/me/webhooks/{segment(id)}/test", repeatable=False)

    def check_password(self, *, password: str) -> types.PasswordAdvice:
        """Check whether a password is a very common one, so that you can warn whoever chooses
        it.

        The service still accepts a common password.
        """
        return self._call("POST", "/password/check", body={"password": password}, repeatable=False)

    def request_password_reset(self, *, username: str = OMIT, email: str = OMIT) -> None:
        """Have a reset link mailed to an account's `recovery_email`.

        The answer is the same whether or not the account exists and has such an address.
        """
        self._call(
            "POST", "/password/reset", body={"username": username, "email": email}, repeatable=False
        )

    def reset_password(self, *, token: str, password: str) -> None:
        """Set a new password, with the last part of the mail's link.

        Every token is revoked, and every webhook switched off.
        """
        self._call(
            "POST",
            "/password/reset/confirm",
            body={"token": token, "password": password},
            repeatable=False,
        )

    def get_player(self, username: str) -> types.Profile:
        """Read a player's public profile."""
        return self._call("GET", f"/players/{segment(username)}")

    def list_player_games(
        self,
        username: str,
        *,
        limit: int = OMIT,
        status: Literal["open", "active", "finished", "aborted"] = OMIT,
    ) -> Iterator[types.Game]:
        """List a player's public games, newest first."""
        return self._pages(
            f"/players/{segment(username)}/games", {"limit": limit, "status": status}
        )

    def list_ratings(self, username: str, *, limit: int = OMIT) -> Iterator[types.DailyRating]:
        """List a player's rating after each day on which it changed, oldest first."""
        return self._pages(f"/players/{segment(username)}/ratings", {"limit": limit})

    def report(
        self, *, player: str, reason: str, game_id: str | None = OMIT, text: str | None = OMIT
    ) -> types.Report:
        """Report a player to the moderators.

        The player whom it names never sees it.
        """
        return self._call(
            "POST",
            "/reports",
            body={"player": player, "reason": reason, "game_id": game_id, "text": text},
            repeatable=False,
        )

    def get_rules(self) -> types.Rulebook:
        """Read the cards, in English and Dutch, and the ranges of a game's options."""
        return self._call("GET", "/rules")

    def get_service(self) -> types.Service:
        """Read this server's version, who may register, its key for push, and whether it mails."""
        return self._call("GET", "/service")

    def list_tokens(self, *, limit: int = OMIT) -> Iterator[types.TokenInfo]:
        """List your tokens, without their secrets."""
        return self._pages("/tokens", {"limit": limit})

    def create_token(
        self,
        *,
        username: str,
        password: str,
        name: str = OMIT,
        scopes: list[Literal["read", "notify", "play", "account"]] = OMIT,
        expires_at: str | None = OMIT,
    ) -> types.IssuedToken:
        """Sign in: trade a password for a token.

        The scope `read` covers games and the feed, `notify` adds webhooks and push, `play`
        adds writes to games and orders, and `account`, the default, covers everything.
        """
        return self._call(
            "POST",
            "/tokens",
            body={
                "username": username,
                "password": password,
                "name": name,
                "scopes": scopes,
                "expires_at": expires_at,
            },
            repeatable=False,
        )

    def revoke_token(self, id: str) -> None:
        """Revoke a token.

        Unless it is the token of this request, the webhooks that it made are switched off. An
        app's webhooks are deleted.
        """
        self._call("DELETE", f"/tokens/{segment(id)}")

    def get_current_token(self) -> types.TokenInfo:
        """Read the token that this request carries."""
        return self._call("GET", "/tokens/current")

    def revoke_current_token(self) -> None:
        """Sign out: revoke the token that this request carries, whatever its scope."""
        self._call("DELETE", "/tokens/current")

    def list_tournaments(
        self, *, limit: int = OMIT, status: str = OMIT
    ) -> Iterator[types.Tournament]:
        """List public tournaments, newest first."""
        return self._pages("/tournaments", {"limit": limit, "status": status})

    def create_tournament(
        self,
        *,
        name: str,
        description: str = OMIT,
        visibility: Literal["private", "public"] = OMIT,
        table_size: int = OMIT,
        rounds: int = OMIT,
        final: bool = OMIT,
        max_players: int = OMIT,
        late_entry: bool = OMIT,
        starts_at: str | None = OMIT,
        round_seconds: int | None = OMIT,
        game: types.GameOptions = OMIT,
        idempotency_key: str | None = None,
    ) -> types.Tournament:
        """Organise a tournament.

        You are no entrant until you join it like anyone else.
        """
        return self._call(
            "POST",
            "/tournaments",
            body={
                "name": name,
                "description": description,
                "visibility": visibility,
                "table_size": table_size,
                "rounds": rounds,
                "final": final,
                "max_players": max_players,
                "late_entry": late_entry,
                "starts_at": starts_at,
                "round_seconds": round_seconds,
                "game": game,
            },
            headers={"Idempotency-Key": idempotency_key or new_key()},
        )

    def get_tournament(self, id: str, *, code: str = OMIT) -> types.Tournament:
        """Read a tournament."""
        return self._call("GET", f"/tournaments/{segment(id)}", query={"code": code})

    def edit_tournament(
        self,
        id: str,
        *,
        name: str = OMIT,
        description: str = OMIT,
        visibility: Literal["private", "public"] = OMIT,
        table_size: int = OMIT,
        rounds: int = OMIT,
        final: bool = OMIT,
        max_players: int = OMIT,
        late_entry: bool = OMIT,
        starts_at: str | None = OMIT,
        round_seconds: int | None = OMIT,
        game: types.GameOptions = OMIT,
    ) -> types.Tournament:
        """Change your tournament.

        Once anyone else has entered, `game` cannot change and `round_seconds` cannot shrink.
        After the start, only `name`, `description` and `late_entry` can change. Entrants are
        notified.
        """
        return self._call(
            "PATCH",
            f"/tournaments/{segment(id)}",
            body={
                "name": name,
                "description": description,
                "visibility": visibility,
                "table_size": table_size,
                "rounds": rounds,
                "final": final,
                "max_players": max_players,
                "late_entry": late_entry,
                "starts_at": starts_at,
                "round_seconds": round_seconds,
                "game": game,
            },
        )

    def adjust_points(
        self,
        id: str,
        *,
        username: str,
        points: float,
        reason: str,
        idempotency_key: str | None = None,
    ) -> types.TournamentStanding:
        """Add to an entrant's points, or take some off.

        Only an organiser who has never entered can, from the start until 30 days after the
        end.
        """
        return self._call(
            "POST",
            f"/tournaments/{segment(id)}/adjustments",
            body={"username": username, "points": points, "reason": reason},
            headers={"Idempotency-Key": idempotency_key or new_key()},
        )

    def cancel_tournament(self, id: str, *, reason: str | None = OMIT) -> types.Tournament:
        """Cancel your tournament.

        No more rounds are drawn. Games in progress go on, and still count.
        """
        return self._call("POST", f"/tournaments/{segment(id)}/cancel", body={"reason": reason})

    def extend_round(
        self,
        id: str,
        *,
        seconds: int,
        reason: str,
        table: int | None = OMIT,
        idempotency_key: str | None = None,
    ) -> types.Tournament:
        """Put off the end of the current round, by at most 30 days in all.

        Only an organiser who has never entered can.
        """
        return self._call(
            "POST",
            f"/tournaments/{segment(id)}/extend",
            body={"seconds": seconds, "reason": reason, "table": table},
            headers={"Idempotency-Key": idempotency_key or new_key()},
        )

    def join_tournament(self, id: str, *, code: str | None = OMIT) -> types.Tournament:
        """Enter a tournament, or come back after withdrawing.

        Entering is consent to be seated in each round. The draw keeps you apart from those
        whom you block where it can.
        """
        return self._call("POST", f"/tournaments/{segment(id)}/join", body={"code": code})

    def leave_tournament(self, id: str) -> None:
        """Leave a tournament.

        After the start you are `withdrawn`, and keep your points. Your game goes on, unless
        everyone who is still in it has withdrawn: then the service plays it out.
        """
        self._call("POST", f"/tournaments/{segment(id)}/leave")

    def announce(
        self, id: str, *, text: str, idempotency_key: str | None = None
    ) -> types.TournamentNote:
        """Announce something to the entrants of your tournament."""
        return self._call(
            "POST",
            f"/tournaments/{segment(id)}/notes",
            body={"text": text},
            headers={"Idempotency-Key": idempotency_key or new_key()},
        )

    def remove_entrant(self, id: str, username: str, *, reason: str | None = OMIT) -> None:
        """Remove an entrant from your tournament, for good.

        From the start until 30 days after the end, only an organiser who has never entered
        can. The entrant then ranks last, and is taken out of their running game, which
        becomes unrated. A removal replaces the `join_code`.
        """
        self._call(
            "DELETE",
            f"/tournaments/{segment(id)}/players/{segment(username)}",
            body={"reason": reason},
        )

    def preview_tournament(self, id: str, *, code: str | None = OMIT) -> types.TournamentPreview:
        """Read what a private tournament's link may say about it."""
        return self._call("POST", f"/tournaments/{segment(id)}/preview", body={"code": code})

    def list_standings(
        self, id: str, *, code: str = OMIT, limit: int = OMIT
    ) -> Iterator[types.TournamentStanding]:
        """List a tournament's standings, best first."""
        return self._pages(f"/tournaments/{segment(id)}/standings", {"code": code, "limit": limit})

    def start_tournament(self, id: str) -> types.Tournament:
        """Start your tournament, which draws its first round."""
        return self._call("POST", f"/tournaments/{segment(id)}/start")

    def list_tables(
        self, id: str, *, code: str = OMIT, limit: int = OMIT, round: int = OMIT
    ) -> Iterator[types.TournamentTable]:
        """List a tournament's tables, by round and then table."""
        return self._pages(
            f"/tournaments/{segment(id)}/tables", {"code": code, "limit": limit, "round": round}
        )
