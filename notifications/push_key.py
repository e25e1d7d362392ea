"""The key with which the service signs its pushes (RFC 8292). It is made when first needed."""

from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from py_vapid import Vapid02, b64urlencode

from notifications.models import PushKey


def signer() -> Vapid02:
    if not (stored := PushKey.objects.first()):
        fresh = Vapid02()
        fresh.generate_keys()
        pem = fresh.private_pem().decode()
        stored, _ = PushKey.objects.get_or_create(pk=1, defaults={"private_pem": pem})
    return Vapid02.from_pem(stored.private_pem.encode())


def public_key() -> str:
    """As a browser's `applicationServerKey` takes it."""
    point = signer().public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return str(b64urlencode(point))
