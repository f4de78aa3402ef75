"""ZIPs of stored files, with a manifest, streamed in flat memory."""

from sumeboard.library.zips.archive import Archive, check_count
from sumeboard.library.zips.entries import Entry

__all__ = ["Archive", "Entry", "check_count"]
