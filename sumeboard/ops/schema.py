"""Which migrations a database has had. It may be behind this release, and must never be ahead."""

from collections.abc import Collection, Iterable

from django.apps.registry import Apps
from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

Migration = tuple[str, str]


def is_migrated() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def applied() -> list[Migration]:
    loader = MigrationLoader(connection)
    migrations = sorted(key for key in loader.applied_migrations if key[0] in loader.migrated_apps)
    if ahead := unknown(migrations):
        raise ImproperlyConfigured(
            f"A newer release of Sumeboard has migrated this database ({ahead}). "
            "Install that release, or put back a copy from before it."
        )
    return [key for key in migrations if key in loader.graph.nodes]


def unknown(migrations: Iterable[Migration]) -> str:
    """The name of one that this release has never heard of, if there is any."""
    on_disk = MigrationLoader(None).disk_migrations
    known = set(on_disk).union(*(migration.replaces for migration in on_disk.values()))
    return next((".".join(key) for key in migrations if key not in known), "")


def models_after(migrations: Collection[Migration]) -> Apps:
    return MigrationLoader(None).project_state(list(migrations)).apps
