"""Which migrations a database has, and bringing it to others."""

from django.apps.registry import Apps
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

Migration = tuple[str, str]


def applied_migrations(connection: BaseDatabaseWrapper) -> list[Migration]:
    """Only those that this release knows."""
    loader = MigrationLoader(connection)
    return [key for key in loader.applied_migrations if key in loader.graph]


def is_from_later_release(connection: BaseDatabaseWrapper) -> bool:
    loader = MigrationLoader(connection)
    replaced = {key for migration in loader.disk_migrations.values() for key in migration.replaces}
    known = replaced | set(loader.disk_migrations)
    return any(key[0] in loader.migrated_apps and key not in known for key in loader.applied_migrations)


def needs_upgrade(connection: BaseDatabaseWrapper) -> bool:
    """Whether the database holds the data of an earlier release."""
    executor = MigrationExecutor(connection)
    return bool(executor.loader.applied_migrations and executor.migration_plan(executor.loader.graph.leaf_nodes()))


def migrate_to(connection: BaseDatabaseWrapper, migrations: list[Migration] | None = None) -> Apps:
    """Applies these migrations, by default all, and gives the models as they then are. It seeds no rows."""
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    if migrations is None:
        migrations = graph.leaf_nodes()
    # Naming an earlier migration of an app would undo the later ones.
    latest = [
        key
        for key in migrations
        if not any(child.key in migrations and child.key[0] == key[0] for child in graph.node_map[key].children)
    ]
    return executor.migrate(latest).apps
