"""The table's own certificate, made when a phone first asks for the secure page."""

import ipaddress
import ssl
import tempfile
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from companion.phones.keys import OWNER_ONLY
from companion.saving import save_whole

FILE_NAME = "phones.pem"
LIFE = timedelta(days=820)  # iOS refuses one that lasts over 825 days
MARGIN = timedelta(days=2)  # for clocks that are out


def _name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(host.strip("[]")))
    except ValueError:
        return x509.DNSName(host.encode("idna").decode())


def _made(host: str, now: datetime) -> str:
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Azul Companion")])
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - MARGIN)
        .not_valid_after(now + LIFE)
        .add_extension(x509.SubjectAlternativeName([_name(host)]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return (certificate.public_bytes(pem) + private).decode()


def _loaded(path: Path) -> ssl.SSLContext:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(path)
    return context


def secure_context(folder: Path | None, host: str, now: datetime | None = None) -> ssl.SSLContext:
    """The stored certificate serves until it runs out, since each new one brings the browser's warning back."""
    now = now or datetime.now(UTC)
    if folder:
        path = folder / FILE_NAME
        with suppress(OSError, ValueError):
            if x509.load_pem_x509_certificate(path.read_bytes()).not_valid_after_utc > now + MARGIN:
                return _loaded(path)
        with suppress(OSError):
            save_whole(path, _made(host, now), OWNER_ONLY)
            return _loaded(path)
    with tempfile.TemporaryDirectory() as scratch:
        save_whole(path := Path(scratch, FILE_NAME), _made(host, now), OWNER_ONLY)
        return _loaded(path)
