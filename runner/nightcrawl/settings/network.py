"""Which hosts are the user's own, and which proxy a request goes through. No name is looked up here."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from yarl import URL

from nightcrawl.errors import SettingsError

IpAddress = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network
PrivateHosts = tuple[str | Network, ...]

PROXY_VARIABLES = {"http": "HTTP_PROXY", "https": "HTTPS_PROXY", "no": "NO_PROXY"}
_LOCAL_SUFFIXES = (".localhost", ".local", ".localdomain", ".internal", ".lan", ".home.arpa", ".svc")


def web_address(text: str) -> URL | None:
    try:
        url = URL(text)
        # The resolver raises on an empty or overlong label, as this does.
        host = (url.raw_host or "").encode("idna")
        return url if url.scheme in ("http", "https") and host and url.port else None
    except ValueError:
        return None


def is_this_machine(host: str) -> bool:
    if address := _address(host):
        return address.is_loopback or address.is_unspecified
    return f".{host}".endswith(".localhost") or host == "host.docker.internal"


def is_local_name(host: str) -> bool:
    """Whether no public DNS could know it."""
    return "." not in host or host.endswith(_LOCAL_SUFFIXES)


def is_listed(host: str, private_hosts: PrivateHosts) -> bool:
    """Whether the user has listed this name, whatever its address. `.corp.example` is every name under it."""
    names = (each for each in private_hosts if isinstance(each, str))
    return any(host == name or (name.startswith(".") and host.endswith(name)) for name in names)


def is_in_listed_range(address: IpAddress, private_hosts: PrivateHosts) -> bool:
    return any(address in each for each in private_hosts if not isinstance(each, str))


def is_named(host: str, private_hosts: PrivateHosts) -> bool:
    """Whether the user has listed this name or, if it is an address, its range."""
    address = _address(host)
    return is_in_listed_range(address, private_hosts) if address else is_listed(host, private_hosts)


def is_private(host: str, private_hosts: PrivateHosts) -> bool:
    """Whether the host is on the user's own network, by its form or because they have listed it."""
    if address := _address(host):
        return not address.is_global or is_in_listed_range(address, private_hosts)
    return is_local_name(host) or is_listed(host, private_hosts)


def proxies_in(variables: Mapping[str, str]) -> dict[str, str]:
    """By "http", "https" and "no"."""
    return {scheme: variables[name] for scheme, name in PROXY_VARIABLES.items() if name in variables}


def proxy_address(proxy: str) -> URL | None:
    return web_address(proxy if "://" in proxy else f"http://{proxy}")


def proxy_for(url: URL, proxies: Mapping[str, str]) -> URL | None:
    proxy = proxies.get(url.scheme)
    if not proxy or _is_exempt(url, proxies.get("no", "")):
        return None
    variable = PROXY_VARIABLES[url.scheme]
    address = proxy_address(proxy)
    if address is None:
        raise SettingsError(f"{variable} must be an http or https URL, such as http://proxy:3128.")
    user, password = address.user or "", address.password or ""
    if ":" in user or max(user + password, default="") > "\xff":
        raise SettingsError(f"{variable} needs a login in Latin letters, with no colon in the user.")
    return address


def _is_exempt(url: URL, no_proxy: str) -> bool:
    names, networks = _exemptions(no_proxy)
    host = url.raw_host or ""
    if (address := _address(host)) and any(address in network for network in networks):
        return True
    with_port = f"[{host}]:{url.port}" if ":" in host else f"{host}:{url.port}"
    return "." in names or f".{host}".endswith(names) or f".{with_port}".endswith(names)


@lru_cache(maxsize=4)
def _exemptions(no_proxy: str) -> tuple[tuple[str, ...], tuple[Network, ...]]:
    """Names, each after a dot (so `*` is a dot alone), and address ranges."""
    names, networks = [], []
    for entry in re.findall(r"[^\s,;]+", no_proxy.lower()):
        try:
            networks.append(ip_network(entry.strip("[]"), strict=False))
        except ValueError:
            names.append(f".{entry.lstrip('*.')}")
    return tuple(names), tuple(networks)


def _address(host: str) -> IpAddress | None:
    with suppress(ValueError):
        address = ip_address(host)
        return (isinstance(address, IPv6Address) and address.ipv4_mapped) or address
    return None
