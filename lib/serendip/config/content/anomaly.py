"""The settings of `sylar anomaly`."""

from serendip.config.section import Section


class ListColumns(Section):
    pass


class AnomalySettings(Section):
    pass
