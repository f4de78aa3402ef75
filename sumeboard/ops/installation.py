"""Ties a database to its mode, secret key and file storage.

With another key, a worker would throw away its peers' tasks. With other storage, it would copy paid results to where
nobody can see them. In the other mode, a practice job would be paid for.
"""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils.crypto import salted_hmac

from jobs import storage
from sumeboard.ops import schema
from sumeboard.ops.models import Installation


def verify(known: Installation | None = None) -> None:
    """Refuse a database that belongs with other settings. A new one takes ours."""
    known = _in_our_mode(known) if known else _known()
    verify_database(known)
    verify_storage(known)


def verify_database(known: Installation | None = None) -> None:
    if (known or _known()).key_fingerprint != _key_fingerprint():
        raise ImproperlyConfigured(
            "This database was set up with another secret key. Set SUMEBOARD_SECRET_KEY to that one, "
            "or change it on purpose with `sumeboard adopt secret-key`."
        )


def verify_storage(known: Installation | None = None) -> None:
    marker = (known or _known()).storage_marker
    with _using_storage():
        is_marked = default_storage.exists(marker)
    if not is_marked:
        raise ImproperlyConfigured(
            f"This database keeps its files in other storage. Mount or copy it to {storage.whereabouts()}, "
            "or change it on purpose with `sumeboard adopt storage`."
        )


def adopt_secret_key() -> None:
    Installation.objects.filter(pk=_known().pk).update(key_fingerprint=_key_fingerprint())


def adopt_storage() -> None:
    Installation.objects.filter(pk=_known().pk).update(storage_marker=_mark_storage())


def _known() -> Installation:
    if not schema.is_migrated():
        raise ImproperlyConfigured("The database is not up to date. Run `sumeboard up` or `sumeboard migrate` first.")
    known = Installation.objects.first()
    if known is None:
        # Marked before the transaction, because storage may be across a network.
        ours = {"sandbox": settings.SUME_SANDBOX, "key_fingerprint": _key_fingerprint()}
        known, _ = Installation.objects.get_or_create(pk=1, defaults=ours | {"storage_marker": _mark_storage()})
    return _in_our_mode(known)


def _in_our_mode(known: Installation) -> Installation:
    if known.sandbox and not settings.SUME_SANDBOX:
        raise ImproperlyConfigured(
            "This database holds practice jobs, which must never become paid ones. "
            "Point DATABASE_URL at an empty database, or unset SUME_API_KEY."
        )
    if settings.SUME_SANDBOX and not known.sandbox:
        raise ImproperlyConfigured("This database holds live jobs. Set SUME_API_KEY, or use another DATABASE_URL.")
    return known


def _key_fingerprint() -> str:
    return salted_hmac("sumeboard.installation", "", algorithm="sha256").hexdigest()


def _mark_storage() -> str:
    note = ContentFile(b"Sumeboard's database knows its file storage by this file. Keep it with the others.\n")
    with _using_storage():
        return default_storage.save(f"sumeboard-{uuid.uuid4().hex}.txt", note)


@contextmanager
def _using_storage() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot use the file storage, {storage.whereabouts()} ({error.strerror}). "
            "Check SUMEBOARD_STORAGE_URL, or the folder's permissions."
        ) from None
