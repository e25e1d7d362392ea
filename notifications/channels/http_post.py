"""One POST to an address that a player chose, through the address guard."""

import asyncio
import re
import ssl
import time
from functools import cache

import httpx
from django.utils.http import parse_http_date_safe

from notifications import address_guard
from notifications.channels.base import Outcome

SECONDS = 10  # for the whole exchange, however slowly the answer drips
CONNECT_SECONDS = 4


def post(address: str, headers: dict[str, str], body: bytes) -> Outcome:
    try:
        url = address_guard.check_url(address)
        status, retry_after = asyncio.run(_post(url, address_guard.addresses(url), headers, body))
    except address_guard.Refused as error:
        return Outcome(str(error))
    except (TimeoutError, httpx.TimeoutException):
        return Outcome("The receiver did not answer in time.")
    except (httpx.HTTPError, OSError) as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            return Outcome("The receiver's certificate is untrusted, expired or for another name.")
        return Outcome(f"The connection failed ({type(error).__name__}).")
    if 200 <= status < 300:
        return Outcome(status_code=status)
    wait = _seconds_to_wait(retry_after) if status in (429, 503) else None
    redirect = " Redirects are not followed." if 300 <= status < 400 else ""
    return Outcome(f"The receiver answered {status}.{redirect}", status, retry_after=wait)


async def _post(
    url: httpx.URL, addresses: list[address_guard.Address], headers: dict[str, str], body: bytes
) -> tuple[int, str]:
    """The status and `Retry-After`. The answer's body is never read."""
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
                return response.status_code, response.headers.get("Retry-After", "")


def _seconds_to_wait(retry_after: str) -> float | None:
    """It is a number, which Discord gives with a fraction, or a date."""
    if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", retry_after):
        return float(retry_after)
    moment = parse_http_date_safe(retry_after)
    return max(moment - time.time(), 0) if moment else None


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()
