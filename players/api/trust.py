"""The routes for invite codes and for blocking players."""

from uuid import UUID

from django.db import transaction
from django.http import HttpResponse
from rest_framework.request import Request

from core.api.endpoint import endpoint
from core.api.pagination import PageQuery, paginate
from core.api.responses import json_response, no_content
from core.api.shapes import Page, Shape
from core.api.view import ApiView
from players import blocks, invite_codes, present, services
from players.api import bodies
from players.models import Block


class InviteCodePage(Page):
    results: list[present.InviteCode]


class BlockPage(Page):
    results: list[present.Block]


class InviteCodeAdvice(Shape):
    usable: bool
    """It is false for a code that is unknown, used up, deleted or expired."""


class InviteCodes(ApiView):
    @endpoint(
        "createInviteCode",
        tag="trust",
        scope="account",
        budget="invite_code",
        body=bodies.InviteCodeRequest,
        returns={201: present.IssuedInviteCode},
        errors=["quota_exceeded"],
    )
    def post(self, request: Request) -> HttpResponse:
        """Make a code with which others can register during the next 14 days.

        Changing your password deletes your codes.
        """
        with transaction.atomic():
            owner = services.account(self.caller.id, lock=True)
            row, code = invite_codes.create_code(owner, self.body["uses"])
        return json_response(present.IssuedInviteCode(**present.invite_code(row), code=code), 201)

    @endpoint(
        "listInviteCodes",
        tag="trust",
        scope="account",
        query=PageQuery,
        returns={200: InviteCodePage},
    )
    def get(self, request: Request) -> HttpResponse:
        """List your invite codes that can still be used, without the codes themselves."""
        found, more = paginate(
            request, self.query, invite_codes.usable().filter(player=self.caller.id)
        )
        return json_response(
            InviteCodePage(results=list(map(present.invite_code, found)), next=more)
        )


class CheckInviteCode(ApiView):
    @endpoint(
        "checkInviteCode",
        tag="trust",
        public=True,
        budget="read",
        body=bodies.InviteCodeCheck,
        returns={200: InviteCodeAdvice},
    )
    def post(self, request: Request) -> HttpResponse:
        """Check whether someone can register with an invite code, before they fill in a form.

        This does not use the code. It is a POST so that the code stays out of URLs and logs.
        """
        usable = invite_codes.matching(self.body["code"]).exists()
        return json_response(InviteCodeAdvice(usable=usable))


class OneInviteCode(ApiView):
    @endpoint(
        "updateInviteCode",
        tag="trust",
        scope="account",
        budget="invite_code",
        body=bodies.InviteCodeChange,
        returns={200: present.InviteCode},
    )
    def patch(self, request: Request, id: UUID) -> HttpResponse:
        """Change how many more people can register with a code that you have shared.

        A code that is used up or has expired cannot be changed.
        """
        row = invite_codes.set_uses(self.caller.id, id, self.body["uses_left"])
        return json_response(present.invite_code(row))

    @endpoint("deleteInviteCode", tag="trust", scope="account", returns={204: None})
    def delete(self, request: Request, id: UUID) -> HttpResponse:
        """Delete an invite code."""
        invite_codes.delete_code(self.caller.id, id)
        return no_content()


class Blocks(ApiView):
    @endpoint("listBlocks", tag="trust", scope="account", query=PageQuery, returns={200: BlockPage})
    def get(self, request: Request) -> HttpResponse:
        """List the players whom you block."""
        rows = Block.objects.filter(player=self.caller.id).select_related("blocked")
        found, more = paginate(request, self.query, rows)
        return json_response(BlockPage(results=list(map(present.block, found)), next=more))


class OneBlock(ApiView):
    @endpoint("block", tag="trust", scope="account", returns={204: None}, errors=["quota_exceeded"])
    def put(self, request: Request, username: str) -> HttpResponse:
        """Block a player.

        They cannot invite you or join a game that you opened, and open invitations between you are
        withdrawn. Games that have started go on. The player is not notified.
        """
        blocks.block(self.caller.id, username)
        return no_content()

    @endpoint("unblock", tag="trust", scope="account", returns={204: None})
    def delete(self, request: Request, username: str) -> HttpResponse:
        """Stop blocking a player."""
        blocks.unblock(self.caller.id, username)
        return no_content()
