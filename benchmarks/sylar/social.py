"""A synthetic social network, as the files that `sylar profiles` and `sylar feed` read.

python benchmarks/sylar/social.py FOLDER [--users 2000] [--hub 5000] [--viral 100000]
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from invented import largest_towns

TOWNS, WORDS, WORDS_A_POST, DAYS = 2_000, 20_000, 20, 12
POSTS_A_USER, FRIENDS_A_USER, INTERACTIONS_A_USER = 10, 100, 30
CIRCLE = 250


def write_network(folder: Path, users: int = 2_000, *, hub: int = 0, viral: int = 0) -> dict[str, Path]:
    """Writes profiles, posts, friendships and interactions, and returns each one's path.

    A user has about 100 friends, 10 posts in 12 days and 30 interactions. With `hub`, the first user has so
    many more friends. With `viral`, the latest post is shared so many more times.
    """
    random, towns = np.random.default_rng(0), largest_towns(TOWNS).to_pandas()
    friendships, posts = _friendships(random, users, hub), _posts(random, users, towns, viral)
    tables = {
        "profiles": _profiles(random, users, towns),
        "posts": posts,
        "friendships": friendships,
        "interactions": _interactions(random, users),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False)
    return {name: folder / f"{name}.csv" for name in tables}


def _skewed(random: np.random.Generator, count: int, size: int | tuple[int, int]) -> np.ndarray:
    """Numbers below `count`, of which the nth is drawn about 1/n as often as the first."""
    return ((count + 1) ** random.random(size)).astype(int) - 1


def _sometimes(random: np.random.Generator, share: float, values: pd.Series) -> pd.Series:
    return values.reset_index(drop=True).where(random.random(len(values)) < share)


def _ids(prefix: str, numbers: np.ndarray) -> pd.Series:
    return prefix + pd.Series(numbers).astype(str)


def _acquaintances(random: np.random.Generator, of: np.ndarray, users: int) -> np.ndarray:
    """People know those whose numbers are near their own, so friends have friends in common."""
    return (of + random.integers(1, min(CIRCLE, users), len(of))) % users


def _friendships(random: np.random.Generator, users: int, hub: int) -> pd.DataFrame:
    first = np.repeat(np.arange(users), FRIENDS_A_USER * 55 // 100)
    others = np.arange(1, min(hub + 1, users))
    pairs = np.r_[first, 0 * others], np.r_[_acquaintances(random, first, users), others]
    return pd.DataFrame({"user_id": _ids("u", pairs[0]), "friend_id": _ids("u", pairs[1])}).drop_duplicates()


def _profiles(random: np.random.Generator, users: int, towns: pd.DataFrame) -> pd.DataFrame:
    """Half of the places have a name alone."""
    everyone, parts = _ids("u", np.arange(users)), []
    for kind in ("home", "current", "visited"):
        places = towns.iloc[_skewed(random, TOWNS, users)].reset_index(drop=True)
        places.loc[random.random(users) < 0.5, ["latitude", "longitude"]] = None
        parts.append(places.drop(columns="place_id").assign(user_id=everyone, kind=kind))
    for kind, prefix in {"work": "Company ", "school": "College "}.items():
        name = _ids(prefix, _skewed(random, users // 10 + 1, users))
        parts.append(pd.DataFrame({"user_id": everyone, "kind": kind, "name": name}))
    return pd.concat(parts)[["user_id", "kind", "name", "latitude", "longitude"]]


def _posts(random: np.random.Generator, users: int, towns: pd.DataFrame, viral: int) -> pd.DataFrame:
    """One in ten names a town, and as many have a geotag, tag a page, have a link, or are shares."""
    count = users * POSTS_A_USER
    author = np.arange(count) // POSTS_A_USER
    words = np.array(["".join(word) for word in random.choice(list("abdeiklmnoprstu"), (WORDS, 7))])
    text = pd.Series(map(" ".join, words[_skewed(random, WORDS, (count, WORDS_A_POST))].tolist()))
    town = _sometimes(random, 0.1, " in " + towns.name.iloc[_skewed(random, TOWNS, count)])
    company = _sometimes(random, 0.03, _ids(" at Company ", _skewed(random, users // 10 + 1, count)))
    geotag = towns[["latitude", "longitude"]].to_numpy()[_skewed(random, TOWNS, count)]
    geotag = np.where(random.random((count, 1)) < 0.1, geotag + random.normal(0, 0.05, (count, 2)), np.nan)
    seconds = pd.to_timedelta(random.integers(DAYS * 86_400, size=count), "s")
    posts = pd.DataFrame(
        {
            "post_id": _ids("p", np.arange(count)),
            "author_id": _ids("u", author),
            "text": text + town.fillna("") + company.fillna(""),
            "timestamp": pd.Timestamp("2024-05-01T00:00:00Z") + seconds,
            "latitude": geotag[:, 0].round(5),
            "longitude": geotag[:, 1].round(5),
            "pages": _sometimes(random, 0.1, _ids("Page ", _skewed(random, users, count))),
            "tagged_users": _sometimes(random, 0.05, _ids("u", _acquaintances(random, author, users))),
            "url": _sometimes(random, 0.1, _ids("https://example.org/", _skewed(random, count, count))),
            "original_id": _sometimes(random, 0.1, _ids("p", _posts_seen(random, author, users))),
        }
    )
    latest = posts.loc[posts.timestamp.idxmax()]
    shares = {"post_id": _ids("s", np.arange(viral)), "author_id": _ids("u", np.arange(viral) % users)}
    return pd.concat(
        [posts, pd.DataFrame(shares).assign(timestamp=latest.timestamp, original_id=latest.post_id)]
    )


def _posts_seen(random: np.random.Generator, by: np.ndarray, users: int) -> np.ndarray:
    return _acquaintances(random, by, users) * POSTS_A_USER + random.integers(POSTS_A_USER, size=len(by))


def _interactions(random: np.random.Generator, users: int) -> pd.DataFrame:
    user = np.repeat(np.arange(users), INTERACTIONS_A_USER)
    kind = random.choice(["like", "comment", "share"], len(user), p=[0.75, 0.2, 0.05])
    return pd.DataFrame(
        {"user_id": _ids("u", user), "post_id": _ids("p", _posts_seen(random, user, users)), "kind": kind}
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    for option, default in {"--users": 2_000, "--hub": 0, "--viral": 0}.items():
        parser.add_argument(option, type=int, default=default)
    write_network(**vars(parser.parse_args()))
