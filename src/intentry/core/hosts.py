"""Telling this machine from others by a host's name alone, since a name may resolve to anywhere."""

from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address


def as_ip(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None


@lru_cache(maxsize=64)  # every request to a server asks
def is_loopback(name: str) -> bool:
    ip = as_ip(name)
    return ip.is_loopback if ip else name.lower() == "localhost"
