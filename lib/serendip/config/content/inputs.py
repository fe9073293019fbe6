"""Where SyLAR's inputs are, and what their columns are called."""

from serendip.config.content import anomaly, columns, feed, listening, ratings
from serendip.config.section import Section


class ContentSettings(Section):
    """Each input is a file, folder, glob, URI or catalog table."""

    documents: str | None = None
    places: str | None = None
    sites: str | None = None
    labels: str | None = None
    corpus: str | None = None
    tracks: str | None = None
    pairs: str | None = None
    listeners: str | None = None
    history: str | None = None
    interests: str | None = None
    lists: str | None = None
    profiles: str | None = None
    posts: str | None = None
    friendships: str | None = None
    interactions: str | None = None
    by_tags: bool = False

    @property
    def paths(self) -> list[str]:
        return [value for value in self.model_dump().values() if isinstance(value, str)]


class ContentColumns(Section):
    """Each input's name, or position from 1, for a column that is not recognised; "" leaves it unread."""

    documents: columns.DocumentColumns = columns.DocumentColumns()
    places: columns.PlaceColumns = columns.PlaceColumns()
    sites: columns.SiteColumns = columns.SiteColumns()
    labels: columns.LabelColumns = columns.LabelColumns()
    tracks: columns.TrackColumns = columns.TrackColumns()
    pairs: columns.PairColumns = columns.PairColumns()
    listeners: listening.ListenerColumns = listening.ListenerColumns()
    history: listening.HistoryColumns = listening.HistoryColumns()
    interests: ratings.InterestColumns = ratings.InterestColumns()
    lists: anomaly.ListColumns = anomaly.ListColumns()
    profiles: feed.ProfileColumns = feed.ProfileColumns()
    posts: feed.PostColumns = feed.PostColumns()
    friendships: feed.FriendshipColumns = feed.FriendshipColumns()
    interactions: feed.InteractionColumns = feed.InteractionColumns()
