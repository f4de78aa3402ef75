"""Where the web server listens, and what people type to reach it."""

import errno
import ipaddress
import socket

import ifaddr
from django.core.management import CommandError


def listen(host: str, port: int) -> socket.socket:
    """The launcher owns the socket, so requests wait on it while a web server is being replaced."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=host == "::", backlog=2048)
    except (OverflowError, PermissionError):
        raise CommandError(f"Cannot listen on port {port}. Choose a --port from 1024 to 65535.") from None
    except (OSError, TypeError, ValueError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise CommandError(f"Port {port} is in use. Stop what is using it, or choose another --port.") from None
        raise CommandError(f"Cannot listen on {host}. Give --host an address of this machine, or 0.0.0.0.") from None
    # Connections inherit this. Without it, a response's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def local_address(listener: socket.socket) -> tuple[str, int]:
    """How this machine reaches `listener`."""
    host, port = listener.getsockname()[:2]
    return "127.0.0.1" if ipaddress.ip_address(host).is_unspecified else host, port


def network_hosts(listener: socket.socket) -> list[str]:
    """The addresses at which other machines can reach `listener`."""
    bound = ipaddress.ip_address(listener.getsockname()[0])
    if not bound.is_unspecified:
        return [] if bound.is_loopback else [url_host(str(bound))]
    own = [ipaddress.ip_address(str(ip.ip)) for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4]
    return [str(address) for address in own if not (address.is_loopback or address.is_link_local)]


def machine_names() -> list[str]:
    name = socket.gethostname().lower()
    return [name, f"{name.partition('.')[0]}.local"]


def url_host(host: str) -> str:
    return f"[{host}]" if ":" in host else host
