"""The settings of `sylar profiles` and `sylar feed`."""

from typing import Annotated

from pydantic import Field

from serendip.config.content.columns import PositionColumns
from serendip.config.content.locality import Kilometres
from serendip.config.input import ColumnChoice
from serendip.config.section import Count, Section

Weight = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class ProfileColumns(PositionColumns):
    """Either `kind` and `name`, or a column for each kind."""

    user_id: ColumnChoice = None
    kind: ColumnChoice = None
    name: ColumnChoice = None
    home: ColumnChoice = None
    current: ColumnChoice = None
    visited: ColumnChoice = None
    work: ColumnChoice = None
    school: ColumnChoice = None


class PostColumns(PositionColumns):
    """`tags` are the tagged pages. `original_id` is the post that a post shares."""

    post_id: ColumnChoice = None
    author_id: ColumnChoice = None
    text: ColumnChoice = None
    timestamp: ColumnChoice = None
    place: ColumnChoice = None
    tags: ColumnChoice = None
    tags_of_users: ColumnChoice = None
    url: ColumnChoice = None
    original_id: ColumnChoice = None


class FriendshipColumns(Section):
    user_id: ColumnChoice = None
    friend_id: ColumnChoice = None


class InteractionColumns(Section):
    user_id: ColumnChoice = None
    post_id: ColumnChoice = None
    kind: ColumnChoice = None
    timestamp: ColumnChoice = None


class FeedSettings(Section):
    """`nearby_km` is the threshold t_l of 6.6.3.1, and the weights are those of Eq. 6.7 to 6.9."""

    top_n: Annotated[Count, Field(le=1000)] = 20
    days: Annotated[float, Field(gt=0, le=36_500)] = 6
    nearby_km: Kilometres = 500
    geotag_km: Kilometres = 25
    min_circulation: Annotated[Count, Field(ge=2)] = 2
    home_weight: Weight = 0.6
    current_weight: Weight = 0.6
    visited_weight: Weight = 0.4
    used_weight: Weight = 0.4
    unused_weight: Weight = 0.6
    strong_tie_weight: Weight = 0.4
    weak_tie_weight: Weight = 0.6
