"""Decides which addresses IICON may connect to."""

from collections.abc import Collection
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

NAT64 = ip_network("64:ff9b::/96")
GLOBAL_UNICAST = ip_network("2000::/3")
# Some Python releases call these global. The last is a cloud provider's own endpoint.
NOT_PUBLIC = [
    ip_network(network)
    for network in ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "3fff::/20", "168.63.129.16/32")
]


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        inner = address.ipv4_mapped or address.sixtofour
        if address in NAT64:
            inner = IPv4Address(address.packed[-4:])
        if inner:
            return is_public(inner)
        if address not in GLOBAL_UNICAST:
            return False
    reserved = address.is_multicast or any(address in network for network in NOT_PUBLIC)
    return address.is_global and not reserved


def may_connect(host: str, port: int, resolved: str, allowed: Collection[str]) -> bool:
    """`allowed` holds names or addresses, each with or without a port."""
    if is_public(ip_address(resolved)):
        return True
    spellings = {
        spelling
        for name in (host.lower().rstrip("."), resolved)
        for bracketed in [f"[{name}]" if ":" in name else name]
        for spelling in (name, bracketed, f"{bracketed}:{port}")
    }
    return not spellings.isdisjoint(allowed)
