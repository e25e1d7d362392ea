"""Which addresses a webhook may reach: public ones, and those in SUPER5_WEBHOOK_ALLOW."""

import re
import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any

import httpx
from django.conf import settings

Address = IPv4Address | IPv6Address

_HOST = re.compile(r"[\w.:-]+")
_GLOBAL_UNICAST = ip_network("2000::/3")
# Protocol assignments, and tunnels that can wrap a private IPv4 address.
_SPECIAL = [ip_network(net) for net in ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16")]


class Refused(Exception):
    """The message is for the webhook's owner."""


def may_reach(address: Address) -> bool:
    address = getattr(address, "ipv4_mapped", None) or address
    allowed: list[Any] = settings.WEBHOOK_ALLOW
    if any(address in network for network in allowed):
        return True
    if address.version == 6 and address not in _GLOBAL_UNICAST:
        return False
    return (
        address.is_global and not address.is_multicast and not any(address in n for n in _SPECIAL)
    )


def check_url(text: str) -> httpx.URL:
    """The checks that need no network. `addresses` checks what the name resolves to."""
    try:
        url = httpx.URL(text)
        host = url.raw_host.decode("ascii")
        host.encode("idna")
    except (httpx.InvalidURL, UnicodeError):
        raise Refused("This is not a URL.") from None
    if (
        url.scheme not in ("http", "https")
        or not _HOST.fullmatch(host)
        or not 0 < (url.port or 80) < 65536
    ):
        raise Refused("Must be an http:// or https:// URL with a host.")
    if url.userinfo:
        raise Refused("Must not hold a username or a password. Check the signature instead.")
    if (literal := _literal(host)) and not may_reach(literal):
        raise Refused(f"{host} is not a public address.")
    return url


def resolve(host: str) -> list[Address]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(ip_address(entry[4][0]) for entry in found))


def addresses(url: httpx.URL) -> list[Address]:
    """Where to connect. The caller uses these as they are, so a second look-up cannot differ."""
    host = url.raw_host.decode("ascii")
    try:
        found = resolve(host)
    except OSError:
        raise Refused(f"{host} could not be resolved.") from None
    if not (reachable := [address for address in found if may_reach(address)]):
        raise Refused(f"{host} is not a public address.")
    return reachable


def _literal(host: str) -> Address | None:
    if host.rstrip(".").rpartition(".")[2] == "localhost":
        return IPv4Address("127.0.0.1")
    with suppress(OSError):
        return IPv4Address(socket.inet_aton(host))  # also spellings such as 2130706433
    with suppress(ValueError):
        return ip_address(host)
    return None
