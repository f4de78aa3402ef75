"""The words in which a route's expectation is stated."""

from dataclasses import dataclass
from functools import partial

from tests.library.media import uploaded

ADMINISTRATORS = frozenset({"administrator"})
BOOKKEEPERS = ADMINISTRATORS | {"finance"}
MANAGERS = ADMINISTRATORS | {"manager"}
OVERSEERS = MANAGERS | BOOKKEEPERS
CREATORS = MANAGERS | {"creator"}
MEMBERS = CREATORS | {"viewer"}
# The outsider manages another project.
ANY_MANAGER = MANAGERS | {"outsider"}
ANY_CREATOR = CREATORS | {"outsider"}
SIGNED_IN = MEMBERS | {"outsider", "finance"}
EVERYONE = SIGNED_IN | {"stranger"}
NOBODY = frozenset()

# Each request gets a fresh upload.
FILE = uploaded
SHEET_FILE = partial(uploaded, b"prompt\na kite\n", "kites.csv")


@dataclass(frozen=True)
class Ask:
    """One request, and who gets an answer. Everyone else must be refused.

    In `data`, "{job}" stands for that id of the world. A path's `job_id` is filled in likewise, unless `path` gives it.
    """

    method: str
    who: frozenset
    data: dict
    path: dict


def _ask(method, who, data=None, **path):
    return Ask(method, frozenset(who), data or {}, path)


get, post, put, patch, delete = (partial(_ask, method) for method in ("GET", "POST", "PUT", "PATCH", "DELETE"))


def question(who, data=None, **path):
    """A page or dialog, and the form on it."""
    return [get(who, **path), post(who, data, **path)]
