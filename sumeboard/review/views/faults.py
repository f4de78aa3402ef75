from collections.abc import Iterator
from contextlib import contextmanager

from sumeboard.web.problems import Invalid, Problem


def in_words(problem: Problem) -> str:
    """Without the names of fields, which in these small forms would be noise."""
    return " ".join(problem.fields.values()) or problem.message


@contextmanager
def faults_in_words() -> Iterator[None]:
    try:
        yield
    except Invalid as invalid:
        raise Problem(in_words(invalid)) from None
