"""The rule on private addresses: a direct fetch connects to public ones, and to those that the user has allowed."""

import socket
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv4Network, IPv6Network, ip_address, ip_network

from nightcrawl.settings.network import IpAddress, PrivateHosts, is_in_listed_range, is_local_name

# Their last 32 bits are the IPv4 address that is reached: mapped, translated and NAT64.
_CARRY_IPV4 = tuple(map(IPv6Network, ("::ffff:0:0/96", "::ffff:0:0:0/96", "64:ff9b::/96")))
_GLOBAL_IPV6 = IPv6Network("2000::/3")
# Python takes these for global, or did until 3.11.10. Azure serves a machine's own settings at the last.
_NOT_PUBLIC = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "3fff::/20", "168.63.129.16/32")))
_FAKE_ADDRESSES = IPv4Network("198.18.0.0/15")


def is_allowed(address: IpAddress, private_hosts: PrivateHosts) -> bool:
    return is_public(address) or any(is_in_listed_range(each, private_hosts) for each in (address, _reached(address)))


def is_allowed_through_proxy(host: str, addresses: Iterable[IpAddress], private_hosts: PrivateHosts) -> bool:
    """A proxy looks the name up itself, so this judges by the `addresses` that the name has here."""
    known = [address for address in addresses if not is_fake(address)]
    if known:
        return all(is_allowed(address, private_hosts) for address in known)
    return not is_local_name(host)  # behind many proxies no public name resolves


def is_public(address: IpAddress) -> bool:
    address = _reached(address)
    if address.version == 6 and address not in _GLOBAL_IPV6:
        return False
    return address.is_global and not address.is_multicast and not any(address in kept for kept in _NOT_PUBLIC)


def is_fake(address: IpAddress) -> bool:
    """Whether it is of the range from which a "fake IP" proxy answers for every name."""
    return address in _FAKE_ADDRESSES


def literal(host: str) -> IpAddress | None:
    """The address that a host spells, also in the old forms that resolvers take: 127.1, 0x7f.0.0.1, 2130706433."""
    try:
        return ip_address(host) if ":" in host else IPv4Address(socket.inet_aton(host))
    except (ValueError, OSError):
        return None


def _reached(address: IpAddress) -> IpAddress:
    if isinstance(address, IPv4Address):
        return address
    if any(address in carrier for carrier in _CARRY_IPV4):
        return IPv4Address(int(address) & 0xFFFF_FFFF)
    return address.sixtofour or address
