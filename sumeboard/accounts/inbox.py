from collections.abc import Iterable

from sumeboard.accounts.models import Notice, User


def notify(
    people: Iterable[User], *, key: str, title: str, body: str = "", path: str, project_id: int | None = None
) -> None:
    """Tell each of `people` who has not yet been told what `key` names."""
    Notice.objects.bulk_create(
        [Notice(user=user, key=key, title=title, body=body, path=path, project_id=project_id) for user in people],
        ignore_conflicts=True,
    )
