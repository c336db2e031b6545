"""A certificate of the installation's own, for HTTPS on a local network where no authority could vouch for it."""

import socket
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

import psutil
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID
from django.conf import settings

LIFE = timedelta(days=800)  # Apple's devices refuse more than 825
RENEW_BEFORE = timedelta(days=30)
CLOCK_SLACK = timedelta(days=1)


def authority_path() -> Path:
    """The certificate that a phone can be told to trust."""
    return settings.DATA_DIR / "https" / "lipweb.crt"


def network_addresses() -> list[str]:
    """This machine's IPv4 addresses that another device might reach."""
    cards = psutil.net_if_addrs().values()
    found = [ip_address(entry.address) for card in cards for entry in card if entry.family == socket.AF_INET]
    return [str(address) for address in found if not (address.is_loopback or address.is_link_local)]


def ensure_certificate(hosts: list[str]) -> Path:
    """A PEM file with a key and its certificate. They are kept while they cover the hosts, so browsers warn once."""
    path, names = authority_path().with_name("server.pem"), [_name(host) for host in hosts]
    with suppress(FileNotFoundError, ValueError):
        held = x509.load_pem_x509_certificate(path.read_bytes())
        covered = held.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        if set(names) <= set(covered) and datetime.now(UTC) < held.not_valid_after_utc - RENEW_BEFORE:
            return path
    authority, server = _issue(names)
    path.parent.mkdir(exist_ok=True)
    authority_path().write_bytes(authority)
    path.touch(0o600)
    path.write_bytes(server)
    return path


def _name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ip_address(host.strip("[]")))
    except ValueError:
        return x509.DNSName(host)


def _issue(names: list[x509.GeneralName]) -> tuple[bytes, bytes]:
    """The authority's key signs once and is never stored, so a phone that trusts it trusts this one server alone."""
    authority_key, key = ec.generate_private_key(ec.SECP256R1()), ec.generate_private_key(ec.SECP256R1())
    now = datetime.now(UTC)
    issuer = f"lipweb authority of {now:%Y-%m-%d %H:%M:%S}"

    def sign(subject: str, owner: ec.EllipticCurvePrivateKey, *extensions: x509.ExtensionType) -> bytes:
        issuer_name, name = (x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, text)]) for text in (issuer, subject))
        serial = x509.random_serial_number()
        builder = x509.CertificateBuilder(issuer_name, name, owner.public_key(), serial, now - CLOCK_SLACK, now + LIFE)
        for extension in (x509.SubjectKeyIdentifier.from_public_key(owner.public_key()), *extensions):
            builder = builder.add_extension(extension, critical=isinstance(extension, x509.BasicConstraints))
        return builder.sign(authority_key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)

    signs_certificates = x509.KeyUsage(False, False, False, False, False, True, False, False, False)
    authority = sign(issuer, authority_key, x509.BasicConstraints(ca=True, path_length=0), signs_certificates)
    certificate = sign(
        "lipweb",
        key,
        x509.BasicConstraints(ca=False, path_length=None),
        x509.AuthorityKeyIdentifier.from_issuer_public_key(authority_key.public_key()),
        x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]),
        x509.SubjectAlternativeName(names),
    )
    unlocked = serialization.NoEncryption()
    secret = key.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, unlocked)
    return authority, certificate + secret
