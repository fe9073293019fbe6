"""SyLAR's tables, a module for each component."""

from serendip.warehouse.content import anomaly, feed, identity, listening, locality, music, ratings

CONTENT_TABLES = {
    name: table
    for component in (locality, music, identity, listening, ratings, anomaly, feed)
    for name, table in component.TABLES.items()
}
