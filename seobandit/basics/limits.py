"""Stated limits: on what users hand in, and on where a secret may go."""

from ipaddress import ip_address

MAX_VARIANTS = 10  # with the original
MAX_DESCRIPTION_CHARACTERS = 1000
MAX_ROWS = 2_000_000
MAX_UNPACKED_BYTES = 200 * 2**20


def is_loopback(host: str | None) -> bool:
    """This machine is the one place where a secret may travel unencrypted."""
    try:
        return ip_address(host or "").is_loopback
    except ValueError:
        return (host or "").lower() == "localhost"
