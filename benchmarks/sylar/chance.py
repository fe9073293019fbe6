"""Whether what persons and organisations imply is more than luck, or than having seen the article before."""

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer

SHUFFLES = 9999
COPIED = 0.5


def without_copies(documents: pd.DataFrame) -> pd.DataFrame:
    """Less both of any two articles of which one has half of its runs of five words in the other."""
    runs = CountVectorizer(ngram_range=(5, 5), binary=True).fit_transform(documents.text)
    shared = (runs @ runs.T).toarray()
    shorter = np.minimum.outer(shared.diagonal(), shared.diagonal()).clip(1)
    return documents[(shared >= COPIED * shorter).sum(axis=1) <= 1]


def beyond_chance(said: pd.DataFrame, pairs: pd.DataFrame) -> pd.Series:
    """Chance is the same answers dealt to the articles at random, so saying more or less gains nothing."""
    article, articles = pd.factorize(pairs.doc_id)
    place, places = pd.factorize(pairs.place_id)
    answers = pd.crosstab(said.doc_id, said.place_id).reindex(index=articles, columns=places).gt(0).to_numpy()
    suits, random = pairs.suits.to_numpy(), np.random.default_rng(0)
    orders = [np.arange(len(articles)), *(random.permutation(len(articles)) for _ in range(SHUFFLES))]
    yes = np.array([answers[order[article], place] for order in orders])
    hits, rate, base = (yes & suits).mean(axis=1), yes.mean(axis=1), suits.mean()
    matthews = (hits - rate * base) / np.sqrt(rate * (1 - rate) * base * (1 - base)).clip(1e-12)
    return pd.Series(
        {
            "f1": 2 * hits[0] / (rate[0] + base),
            "f1, shuffled": np.mean(2 * hits[1:] / (rate[1:] + base)),
            "Matthews correlation": matthews[0],
            "99th percentile, shuffled": np.quantile(matthews[1:], 0.99),
            "p": np.mean(matthews >= matthews[0]),
        }
    )
