"""The settings of `sylar ratings` and `sylar receptiveness`."""

from serendip.config.section import Section


class InterestColumns(Section):
    pass


class RatingSettings(Section):
    pass


class ReceptivenessSettings(Section):
    pass
