"""Moves files to and from Sume. The links come from outside, so they get no key and may not lead into our network."""

import hashlib
import ipaddress
import socket
import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import IO

import httpx

from jobs.sume.values import UploadTicket, bare_type
from jobs.sume.wire import Wire

MAX_BYTES = 2 * 1024**3
MAX_SECONDS = 600
MAX_REDIRECTS = 5
TIMEOUT = httpx.Timeout(30, connect=10)
NAT64 = ipaddress.ip_network("64:ff9b::/96")


class TransferFailed(Exception):
    pass


@dataclass(frozen=True)
class Download:
    size: int
    sha256: str
    content_type: str


class MediaHost:
    def __init__(self, base_url: str, http: httpx.Client) -> None:
        self._sume = httpx.URL(base_url)
        self._http = http

    def may_link_to(self, link: str) -> bool:
        """Whether a browser may be sent there."""
        try:
            url = httpx.URL(link)
        except httpx.InvalidURL:
            return False
        return not url.userinfo and (url.scheme == "https" or self._is_local_sume(url))

    def download(self, link: str, into: IO[bytes]) -> Download:
        try:
            for _ in range(MAX_REDIRECTS + 1):
                self._check(link)
                with self._http.stream("GET", link, timeout=TIMEOUT) as response:
                    if not response.next_request:
                        return _receive(response, into)
                    link = str(response.next_request.url)
        except httpx.HTTPError as error:
            raise TransferFailed(f"The download broke off ({type(error).__name__}).") from None
        raise TransferFailed("The link redirects too often.")

    def upload(self, ticket: UploadTicket, chunks: Iterable[bytes]) -> None:
        self._check(ticket.url)
        try:
            response = self._http.put(ticket.url, headers=ticket.headers, content=chunks, timeout=TIMEOUT)
        except httpx.HTTPError as error:
            raise TransferFailed(f"The upload broke off ({type(error).__name__}).") from None
        if not response.is_success:
            raise TransferFailed(f"Sume's storage answered HTTP {response.status_code}.")

    def _check(self, link: str) -> None:
        if not self.may_link_to(link):
            raise TransferFailed("The link is not an HTTPS address.")
        url = httpx.URL(link)
        # A name that resolves elsewhere a moment later gains nothing: that host would fail the certificate check.
        if not self._is_local_sume(url) and not all(map(_is_public, addresses_of(url.raw_host.decode()))):
            raise TransferFailed("The link leads to a private address.")

    def _is_local_sume(self, url: httpx.URL) -> bool:
        """Settings allow plain HTTP only on loopback."""
        return self._sume.scheme == url.scheme == "http" and self._sume.netloc == url.netloc


def addresses_of(host: str) -> list[str]:
    try:
        return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
    except (OSError, UnicodeError):
        raise TransferFailed("The link's host could not be found.") from None


def _is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address):
        if address.is_site_local:
            return False
        # These forms lead on to the IPv4 address inside them.
        translated = ipaddress.IPv4Address(address.packed[-4:]) if address in NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    return address.is_global and not (address.is_multicast or address.is_reserved)


def _receive(response: httpx.Response, into: IO[bytes]) -> Download:
    if response.status_code != httpx.codes.OK:
        raise TransferFailed(f"Sume's file host answered HTTP {response.status_code}.")
    announced = Wire(dict(response.headers)).count("content-length") or 0
    digest, size, deadline = hashlib.sha256(), 0, time.monotonic() + MAX_SECONDS
    for chunk in response.iter_bytes():
        size += len(chunk)
        if max(size, announced) > MAX_BYTES:
            raise TransferFailed(f"The file is over the limit of {MAX_BYTES // 1024**3} GiB.")
        if time.monotonic() > deadline:
            raise TransferFailed(f"The download took over {MAX_SECONDS // 60} minutes.")
        digest.update(chunk)
        into.write(chunk)
    return Download(size, digest.hexdigest(), bare_type(response.headers.get("content-type", "")))
