"""Sume's signed deliveries."""

import hmac
import time
from collections.abc import Mapping

from jobs.sume.wire import Wire

TOLERANCE_SECONDS = 300


def is_authentic(body: bytes, headers: Mapping[str, str], secret: str) -> bool:
    timestamp = headers.get("x-sume-webhook-timestamp", "")
    sent_at = Wire({"at": timestamp}).number("at")
    if sent_at is None or abs(time.time() - sent_at) > TOLERANCE_SECONDS:
        return False
    expected = b"sume-v1=" + hmac.digest(secret.encode(), f"{timestamp}.".encode() + body, "sha256").hex().encode()
    # While a secret is being rotated, there is one signature for each.
    signatures = headers.get("x-sume-webhook-signature", "").split(",")
    return any(hmac.compare_digest(expected, signature.strip().encode()) for signature in signatures)


def job_named_in(body: bytes) -> str:
    return Wire.decode(body).text("job_id")
