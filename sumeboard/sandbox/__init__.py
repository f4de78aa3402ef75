"""A stand-in Sume that speaks the real wire format, for practice and for tests."""

from sumeboard.sandbox.service import Sandbox
from sumeboard.sandbox.switches import API_KEY
from sumeboard.sandbox.transport import BASE_URL

__all__ = ["API_KEY", "BASE_URL", "Sandbox"]
