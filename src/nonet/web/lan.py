"""What serving phones takes: this computer's address on its network, and a certificate for it."""

import socket
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import IPv4Address, IPv4Network
from pathlib import Path

import psutil  # type: ignore[import-untyped]
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from nonet.files import replacing

# The likeliest to be a home's first: containers and VPNs favour the other two.
PRIVATE = [IPv4Network(block) for block in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
LIFE = timedelta(days=365)
MARGIN = timedelta(days=7)  # for clocks that disagree, and for a server left running


def addresses() -> list[str]:
    """This computer's private addresses. A public one is never chosen for the user."""
    working = {name for name, state in psutil.net_if_stats().items() if state.isup}
    own = [
        IPv4Address(found.address)
        for name, held in psutil.net_if_addrs().items()
        for found in held
        if name in working and found.family == socket.AF_INET
    ]
    return [str(address) for block in PRIVATE for address in own if address in block]


def certificate(address: str, folder: Path) -> Path:
    """A file with a self-signed certificate and its key. It is kept, so a phone warns only once."""
    path = folder / f"{address}.pem"
    with suppress(FileNotFoundError, ValueError):
        if _loaded(path).not_valid_after_utc > datetime.now(UTC) + MARGIN:
            return path
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(path) as partial:
        partial.touch(0o600)
        partial.write_bytes(_self_signed(address))
    return path


def fingerprint(path: Path) -> str:
    """As a browser shows it."""
    return _loaded(path).fingerprint(hashes.SHA256()).hex(" ").upper()


def _loaded(path: Path) -> x509.Certificate:
    return x509.load_pem_x509_certificate(path.read_bytes())


def _self_signed(address: str) -> bytes:
    host: x509.GeneralName
    try:
        host = x509.IPAddress(IPv4Address(address))
    except ValueError:
        host = x509.DNSName(address)
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "nonet")])
    signed = (
        x509.CertificateBuilder(
            name, name, key.public_key(), x509.random_serial_number(), now - MARGIN, now + LIFE
        )
        .add_extension(x509.SubjectAlternativeName([host]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        # Whoever installs it trusts this address alone: it can vouch for no other site.
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return signed.public_bytes(pem) + secret
