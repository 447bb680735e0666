"""The port, and the address at which a phone finds it."""

import errno
import ipaddress
import os
import socket

from companion.errors import InputError

EVERY_NETWORK = ("", "0.0.0.0", "::")
BACKLOG = 128
VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tap", "wg", "tailscale", "zt", "hyper-v")


def listen(host: str, port: int) -> socket.socket:
    """Raises InputError."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        both = host == "::" and socket.has_dualstack_ipv6()
        return socket.create_server((host, port), family=family, backlog=BACKLOG, dualstack_ipv6=both)
    except (OSError, TypeError, UnicodeError) as error:
        number = getattr(error, "errno", None) or 0
        fixes = {errno.EADDRINUSE: "Choose another port.", errno.EACCES: "Choose a port above 1023."}
        cause = os.strerror(number) if number in errno.errorcode else "there is no such host"
        fix = fixes.get(number, "Give one of this computer's addresses, or only a port.")
        raise InputError(
            f"Cannot serve phones at {host or 'port'}{':' if host else ' '}{port}: {cause}. {fix}"
        ) from None


def best_address(addresses: list[tuple[str, str]]) -> str:
    """From each adapter's name and IPv4 address: one on a home network, if there is any."""

    def rank(found: tuple[str, str]) -> tuple[bool, ...]:
        name, address = found[0].lower(), ipaddress.ip_address(found[1])
        home = found[1].startswith("192.168.")
        return address.is_loopback, address.is_link_local, name.startswith(VIRTUAL), not address.is_private, not home

    return min(addresses, key=rank, default=("", "127.0.0.1"))[1]


def reachable_host(host: str) -> str:
    """As it stands in a link."""
    if host not in EVERY_NETWORK:
        return f"[{host}]" if ":" in host else host
    import ifaddr

    try:
        adapters = list(ifaddr.get_adapters())
    except OSError:
        adapters = []
    return best_address([(each.nice_name, ip.ip) for each in adapters for ip in each.ips if isinstance(ip.ip, str)])
