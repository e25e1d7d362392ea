"""One attempt at posting a feed item, signed as Standard Webhooks says."""

import asyncio
import ssl
from functools import cache

import httpx
from django.utils import timezone
from standardwebhooks import Webhook as Signer

from games.models import Delivery
from games.notify import guard, places
from games.notify.outcome import Outcome, Skip
from games.present import feed, messages
from super5_service.api.responses import to_json

SECONDS = 10  # for the whole exchange, however slowly the answer drips
CONNECT_SECONDS = 4


def send(delivery: Delivery) -> Outcome:
    webhook = delivery.webhook
    if webhook is None:
        raise Skip("The webhook was deleted.")
    if webhook.disabled_reason and delivery.notice:
        raise Skip("The webhook was switched off.")
    body, now = to_json(_payload(delivery, webhook.format)), timezone.now()
    message_id = f"msg_{delivery.id.hex}"
    headers = {
        "content-type": "application/json",
        "user-agent": "Super5-Webhooks",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Signer(webhook.secret).sign(message_id, now, body.decode()),
    }
    with places.given_up():
        return post(webhook.url, headers, body)


def post(address: str, headers: dict[str, str], body: bytes) -> Outcome:
    try:
        url = guard.check_url(address)
        status = asyncio.run(_post(url, guard.addresses(url), headers, body))
    except guard.Refused as error:
        return Outcome(str(error))
    except (TimeoutError, httpx.TimeoutException):
        return Outcome("The receiver did not answer in time.")
    except (httpx.HTTPError, OSError) as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            return Outcome("The receiver's certificate is untrusted, expired or for another name.")
        return Outcome(f"The connection failed ({type(error).__name__}).")
    if 200 <= status < 300:
        return Outcome(status_code=status)
    redirect = " Redirects are not followed." if 300 <= status < 400 else ""
    return Outcome(f"The receiver answered {status}.{redirect}", status, final=status == 410)


async def _post(
    url: httpx.URL, addresses: list[guard.Address], headers: dict[str, str], body: bytes
) -> int:
    """Only the status is read, never the answer's body."""
    timeouts = httpx.Timeout(None, connect=CONNECT_SECONDS).as_dict()
    async with asyncio.timeout(SECONDS), httpx.AsyncHTTPTransport(verify=_tls()) as transport:
        while True:
            request = httpx.Request(
                "POST",
                url.copy_with(host=str(addresses.pop(0))),
                headers={**headers, "host": url.netloc.decode()},
                content=body,
                extensions={"sni_hostname": url.raw_host.decode(), "timeout": timeouts},
            )
            try:
                response = await transport.handle_async_request(request)
            except (httpx.ConnectError, httpx.ConnectTimeout):
                if not addresses:
                    raise
            else:
                await response.aclose()
                return response.status_code


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def _payload(delivery: Delivery, form: str) -> object:
    notice, player = delivery.notice, delivery.player
    if form == "json":
        if notice:
            return feed.item(notice, player.username)
        return feed.trial(delivery, player.username)
    name = messages.harmless_in_chat(notice.game.name) if notice else ""
    line = f"{player.username}: {messages.headline(delivery.type, name)}."
    if notice and notice.deadline and notice.type in ("your_turn", "deadline_near"):
        line += f" Play by {messages.local_time(notice.deadline, player.time_zone)}."
    if notice:
        line += f" {messages.game_link(notice.game_id)}"
    return messages.chat_payload(form, line)
