"""Serves the page at `/`, and the browser client's files under a URL that holds their version.

The version is a hash of all the files, so a browser never mixes two versions and may cache them for
ever. The files are those that `make client` has bundled, or in debug mode the source itself. The
source is also served under /static/, for the server's own pages and for installed apps.
"""

import hashlib
import mimetypes
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

SOURCE = Path(__file__).parent / "static" / "play"
BUNDLED = Path(__file__).parent / "bundled"
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)


class Client(NamedTuple):
    version: str
    files: dict[str, bytes]


def read_client(folder: Path) -> Client:
    paths = sorted(path for path in folder.rglob("*") if path.suffix in (".js", ".css", ".svg"))
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    return Client(hashlib.sha256(repr(files).encode()).hexdigest()[:12], files)


_at_the_start = read_client(BUNDLED)


def _client() -> Client:
    return read_client(SOURCE) if settings.DEBUG else _at_the_start


@require_safe
@gzip_page
def index(request: HttpRequest) -> HttpResponse:
    version, files = _client()
    styles = [name for name in files if name.endswith(".css")]
    context = {"version": version, "is_bundled": "shared.js" in files, "styles": styles}
    response = render(request, "play/index.html", context)
    response["Content-Security-Policy"] = POLICY
    response["Cache-Control"] = "no-cache"
    response["Super5-Client-Version"] = version
    return response


@require_safe
@gzip_page
def client_file(request: HttpRequest, version: str, name: str) -> HttpResponse:
    client = _client()
    if version != client.version or name not in client.files:
        raise Http404
    headers = {"Cache-Control": "public, max-age=31536000, immutable"}
    return HttpResponse(client.files[name], mimetypes.guess_type(name)[0], headers=headers)


@require_safe
def service_worker(request: HttpRequest) -> HttpResponse:
    """Serve sw.js at the root, since a service worker controls only pages below its own URL."""
    script = (SOURCE / "sw.js").read_bytes()
    return HttpResponse(script, "text/javascript", headers={"Cache-Control": "no-cache"})
