"""Which hosts a secret may travel to without HTTPS."""

import ipaddress


def is_loopback(host: str) -> bool:
    """Whether it is this machine, beyond doubt. No name is looked up."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.casefold() == "localhost"
