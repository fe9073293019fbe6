"""The settings of `sylar profiles` and `sylar feed`."""

from serendip.config.section import Section


class ProfileColumns(Section):
    pass


class PostColumns(Section):
    pass


class FriendshipColumns(Section):
    pass


class InteractionColumns(Section):
    pass


class FeedSettings(Section):
    pass
