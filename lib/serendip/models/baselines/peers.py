"""The general-purpose recommenders of the `implicit` library, which is an optional extra."""

from importlib.util import find_spec
from typing import Any, ClassVar, Literal

import numpy as np
from scipy.sparse import csr_matrix

from serendip.errors import SetupError
from serendip.models.region import Region
from serendip.models.trained import (
    NonNegative,
    Positive,
    Scorer,
    Share,
    Size,
    Trained,
    dot_products,
    only_positive,
)


class Peer(Trained):
    """A model of `implicit`. It sees check-ins to the power `count_exponent`, so 0 ignores revisits."""

    count_exponent: Share = 0.0

    def model_post_init(self, context: Any) -> None:
        if find_spec("implicit") is None:
            raise SetupError(
                "The models als and item_knn need the implicit library. Run: pip install 'serendip[peers]'"
            )

    def strengths(self, region: Region) -> csr_matrix:
        """As the older kind of SciPy matrix with 32-bit indices, which is all that `implicit` takes."""
        counts = region.matrix
        indices = counts.indices.astype(np.int32), counts.indptr.astype(np.int32)
        return csr_matrix((counts.data**self.count_exponent, *indices), shape=counts.shape, dtype=float)


class ALS(Peer):
    """Weighted matrix factorisation by alternating least squares (Hu, Koren and Volinsky)."""

    sweeps: ClassVar[dict[str, tuple[float, ...]]] = {"regularization": (10, 30, 60, 120, 240)}

    factors: Size = 128
    regularization: Positive = 120.0
    confidence: Positive = 20.0
    iterations: Size = 15

    def train(self, region: Region, candidates: np.ndarray) -> Scorer:
        from implicit.cpu.als import AlternatingLeastSquares

        model = AlternatingLeastSquares(
            self.factors,
            self.regularization,
            alpha=self.confidence,
            iterations=self.iterations,
            num_threads=1,
            random_state=self.seed,
        )
        model.fit(self.strengths(region), show_progress=False)
        preferences = dot_products(model.user_factors, model.item_factors[candidates])
        return lambda block: only_positive(preferences(block))


class ItemKNN(Peer):
    """The sum of a POI's similarities to those of the user's POIs that count it among their nearest."""

    sweeps: ClassVar[dict[str, tuple[float, ...]]] = {"length_discount": (0, 0.03, 0.1, 0.3, 0.75)}

    weighting: Literal["bm25", "cosine"] = "bm25"
    neighbours: Size = 200
    saturation: NonNegative = 1.2
    length_discount: Share = 0.03

    def train(self, region: Region, candidates: np.ndarray) -> Scorer:
        from implicit.nearest_neighbours import ItemItemRecommender, bm25_weight, normalize

        strengths = self.strengths(region)
        if self.weighting == "bm25":
            by_poi = bm25_weight(strengths.T, self.saturation, self.length_discount)
        else:
            by_poi = normalize(strengths.T)
        # `implicit` counts a POI among its own neighbours, and sets aside room for as many as are asked for.
        model = ItemItemRecommender(min(self.neighbours + 1, strengths.shape[1]), num_threads=1)
        model.fit(by_poi.T.tocsr(), show_progress=False)
        similarity = model.similarity[:, candidates]
        return lambda block: only_positive((strengths[block] @ similarity).toarray())
