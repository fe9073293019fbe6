"""The definitions in docs/method.md, read as plainly as Python allows. The product is tested against this."""

import math
from collections import Counter, defaultdict
from itertools import combinations
from statistics import fmean

TIE = 1e-9


class City:
    """Check-ins by (user, POI), categories by POI, and similarity by pair of categories."""

    def __init__(self, checkins, categories, similarity):
        self.checkins, self.categories, self.similarity = checkins, categories, similarity
        self.places, self.visitors, self.totals = defaultdict(set), defaultdict(set), Counter()
        for (user, poi), count in checkins.items():
            self.places[user].add(poi)
            self.visitors[poi].add(user)
            self.totals[poi] += count

    def __repr__(self):
        return f"City({self.checkins}, {self.categories})"

    def neighbours(self, user, alpha):
        own = self.places[user]
        return {
            other for other, theirs in self.places.items() if other != user and len(own & theirs) >= alpha
        }

    def npmi(self, a, b):
        both = len(self.visitors[a] & self.visitors[b]) / len(self.places)
        if both in (0, 1):
            return 1 if both else -1
        apart = len(self.visitors[a]) * len(self.visitors[b]) / len(self.places) ** 2
        return math.log2(both / apart) / -math.log2(both)

    def mean_npmi(self, user, poi):
        return fmean(self.npmi(poi, own) for own in self.places[user])

    def novelty(self, user, poi):
        known = [self.categories[own] for own in self.places[user] if self.categories[own]]
        if not known or not self.categories[poi]:
            return None
        return fmean(1 - self.similarity[self.categories[poi], category] for category in known)

    def allowed(self, privacy):
        return {
            poi
            for poi, visitors in self.visitors.items()
            if len(visitors) >= privacy.min_visitors
            and self.categories[poi] not in privacy.exclude_categories
        }

    def ranking(self, model, user, settings):
        unvisited = self.allowed(settings.privacy) - self.places[user]
        if model == "popularity":
            return sorted(unvisited, key=lambda poi: (-len(self.visitors[poi]), poi))
        relevant = {poi for other in self.neighbours(user, settings.alpha) for poi in self.places[other]}
        passed = {poi for poi in unvisited & relevant if self.mean_npmi(user, poi) < -TIE}
        if model == "discovery_v2":
            passed = {poi for poi in passed if (self.novelty(user, poi) or 0) >= 0.5 - TIE}
        return sorted(passed, key=lambda poi: (-self.totals[poi], poi))

    def rows(self, region, model, settings):
        """The rows of `recommendations`."""
        scores = Counter(poi for _, poi in self.checkins) if model == "popularity" else self.totals
        for user in self.places:
            own = self.ranking(model, user, settings)[: settings.top_n]
            filler = self.ranking("popularity", user, settings) if settings.fallback else []
            neighbours = self.neighbours(user, settings.alpha)
            for rank, poi in enumerate(
                (own + [poi for poi in filler if poi not in own])[: settings.top_n], 1
            ):
                score, source = (scores[poi], "model") if poi in own else (None, "fallback")
                evidence = (
                    len(neighbours & self.visitors[poi]),
                    self.mean_npmi(user, poi),
                    self.novelty(user, poi),
                )
                yield region, model, user, rank, poi, score, source, *evidence, None


def split(checkins):
    """Training and test counts of one region's (user, POI, time) rows."""
    train, test, histories = Counter(), Counter(), defaultdict(list)
    for user, poi, time in checkins:
        histories[user].append((time, poi))
    for user, history in histories.items():
        for position, (_, poi) in enumerate(sorted(history)):
            (train if position < -(-7 * len(history) // 10) else test)[user, poi] += 1
    return train, test


def haversine(a, b):
    (north_a, east_a), (north_b, east_b) = map(math.radians, a), map(math.radians, b)
    across = math.cos(north_a) * math.cos(north_b) * math.sin((east_b - east_a) / 2) ** 2
    return 2 * 6371.0088 * math.asin(math.sqrt(math.sin((north_b - north_a) / 2) ** 2 + across))


def metrics(users, pois, n):
    """Each user is a dict of listed, popular, truth and explained POIs. A POI is (category, position)."""
    users = [user | {"listed": user["listed"][:n], "popular": user["popular"][:n]} for user in users]
    served = [user for user in users if user["listed"]]
    values = {}
    for population, members in (("all", users), ("served", served)):
        scores = [_accuracy(user, n) for user in members if user["truth"]]
        if scores:
            means = {name: fmean(score[name] for score in scores) for name in scores[0]}
            p, r = means["precision"], means["recall"]
            means["f_measure"] = 2 * p * r / (p + r) if p + r else 0
            values |= {(population, name): value for name, value in means.items()}
    exposures = Counter(poi for user in served for poi in user["listed"])
    values["all", "coverage"] = len(exposures) / len(pois)
    values["all", "user_coverage"] = len(served) / len(users)
    if served:
        differences = sum(abs(exposures[a] - exposures[b]) for a, b in combinations(pois, 2))
        values["all", "gini"] = differences / len(pois) / exposures.total()
        values["all", "div_cat"] = fmean(
            len({pois[poi][0] for poi in user["listed"]} - {None}) for user in served
        )
        values["all", "fidelity"] = fmean(
            fmean(poi in user["explained"] for poi in user["listed"]) for user in served
        )
    located = [[pois[poi][1] for poi in user["listed"] if pois[poi][1]] for user in served]
    if spreads := [
        fmean(haversine(*pair) for pair in combinations(one, 2)) for one in located if len(one) > 1
    ]:
        values["all", "ild_geo"] = fmean(spreads)
    return values


def _accuracy(user, n):
    ranks = [rank for rank, poi in enumerate(user["listed"], 1) if poi in user["truth"]]
    possible = min(n, len(user["truth"]))
    return {
        "precision": len(ranks) / len(user["listed"]) if ranks else 0,
        "recall": len(ranks) / len(user["truth"]),
        "ndcg": sum(1 / math.log2(r + 1) for r in ranks) / sum(1 / math.log2(r + 2) for r in range(possible)),
        "map": sum(hits / rank for hits, rank in enumerate(ranks, 1)) / possible,
        "mrr": 1 / ranks[0] if ranks else 0,
        "hit_rate": bool(ranks),
        "serendipity": sum(user["listed"][rank - 1] not in user["popular"] for rank in ranks) / n,
    }
