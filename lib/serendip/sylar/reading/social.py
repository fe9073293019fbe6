"""A social network's posts, friendships and interactions."""

from pyspark.sql import Column
from pyspark.sql import functions as F

from serendip.sylar.reading import cells, kinds
from serendip.sylar.reading.checking import Read
from serendip.sylar.reading.reader import Reader

_POST = "(post|status|tweet|message)"
_PERSON = "(user|person|member|node|friend)"
_SHARE = "^(re[-_ ]?)?(shar(e[sd]?|ing)|boost(s|ed)?)$|^re[-_ ]?(tweet|post|blog)"

POSTS = kinds.kind_of(
    "posts",
    "posts",
    "post_id author_id text",
    {
        "post_id": f"{_POST}id",
        "author_id": f"(author|poster|owner|from)id|{kinds.USER['user_id']}",
        "text": f"({_POST}|full)?text",
        **kinds.TIME,
        **kinds.POSITION,
        "place": "(place|location)(name)?",
        "tags": "(tagged)?pages|pagetags",
        "tags_of_users": "(tagged|mentioned)(users?|friends?|people)(ids)?|(user|friend)tags|tagsofusers",
        "url": "(shared|external)(url|link)|link(url)?",
        "original_id": f"(original|shared|reshared|retweeted){_POST}?id|(share|reshare|repost|retweet)of",
    },
    {
        "post_id": "id",
        "author_id": "author(name)?|poster|username|postedby|from",
        "text": "message|body|content|caption|post|tweet",
        "place": "city|checkin|geotag",
        "tags": "tags|page",
        "tags_of_users": "mentions|tagged",
        "url": "url",
        "original_id": f"original{_POST}?",
    },
)
FRIENDSHIPS = kinds.kind_of(
    "friendships",
    "friendships",
    "user_id friend_id",
    {
        "user_id": f"{kinds.USER['user_id']}|{_PERSON}(id)?[1a](id)?",
        "friend_id": f"friend(user)?(id)?|{_PERSON}(id)?[2b](id)?",
    },
    {
        "user_id": f"{kinds.VAGUE_USER['user_id']}|(source|src|from)(id)?|id1",
        "friend_id": "(target|dst|to|other|contact)(id)?|id2",
    },
)
INTERACTIONS = kinds.kind_of(
    "interactions",
    "interactions",
    "user_id post_id",
    {**kinds.USER, "post_id": f"{_POST}id", "kind": "(interaction)?(kind|type)", **kinds.TIME},
    {**kinds.VAGUE_USER, "post_id": "post|itemid", "kind": "(action|event)(type)?|interaction"},
)


def read_posts(reader: Reader, path: str) -> Read:
    """`pages` and `tagged` are lists. A post may be without text, as a picture or a bare share is."""
    values = {
        **{name: F.col(name) for name in ("post_id", "author_id", "timestamp")},
        **{name: _given(name) for name in ("place", "url", "original_id")},
        "text": cells.prose("text"),
        **cells.position(),
        "pages": cells.items(_given("tags")),
        "tagged": _users(F.col("tags_of_users")),
    }
    faults = [F.when(cells.backslashed("text"), 'a quote is written \\" and not ""')]
    opened = reader.open(path, POSTS, reader.columns.posts, prose=True).with_times()
    return opened.checked(values, faults, ["post_id"], may_lack=["original_id"])


def read_friendships(reader: Reader, path: str) -> Read:
    """Each pair once, with the lesser id first, whichever way it is listed."""
    user, friend = F.col("user_id"), F.col("friend_id")
    values = {"user_id": F.least(user, friend), "friend_id": F.greatest(user, friend)}
    faults = [F.when(user == friend, "user_id and friend_id are the same")]
    return reader.open(path, FRIENDSHIPS, reader.columns.friendships).checked(values, faults, list(values))


def read_interactions(reader: Reader, path: str) -> Read:
    """`kind` is share, tag or reaction. Commenting twice is two rows, so none is a duplicate."""
    written = F.lower("kind")
    kind = F.when(written.rlike(_SHARE), "share").when(written.rlike("^(tag|mention)"), "tag")
    values = {name: F.col(name) for name in ("user_id", "post_id", "timestamp")}
    opened = reader.open(path, INTERACTIONS, reader.columns.interactions).with_times()
    return opened.checked(values | {"kind": kind.otherwise("reaction")}, [], key=[])


def _given(name: str) -> Column:
    """R writes NA in an empty cell. Taken for a link or an original, that would make all posts one story."""
    return F.when(~cells.is_blank(name), F.col(name))


def _users(text: Column) -> Column:
    """The @ of "@ann @bob" belongs to the ids only if the author's has one too."""
    mark = F.when(F.col("author_id").startswith("@"), ",@").otherwise(",")
    return cells.items(F.regexp_replace(text, F.lit(r"(?<![^\s,;|\"'\[])@"), mark))
