"""The settings of `sylar identity` and `sylar stories`."""

from serendip.config.section import Section


class IdentitySettings(Section):
    pass


class StorySettings(Section):
    pass
