"""All that is learned from pairs, and its stored form."""

import io
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from threadpoolctl import threadpool_limits

from serendip.config.content.music import SynthesisSettings
from serendip.errors import InputError, WarehouseError
from serendip.sylar.synthesis.content import ContentModel
from serendip.sylar.synthesis.examples import Pairs
from serendip.sylar.synthesis.neural import NeuralModel
from serendip.sylar.synthesis.scale import Scale
from serendip.sylar.synthesis.sides import Model, Side
from serendip.sylar.synthesis.topics import Topics
from serendip.warehouse.content.music import SYNTHESIS_MODEL

FORMAT = 2
MODELS: dict[str, type[Model]] = {"content": ContentModel, "neural": NeuralModel}
SIDES = ("positive", "negative")


class Synthesis(NamedTuple):
    """`sides` has each of `MODELS` twice: learned from the pairs that suit, and from those that do not."""

    feature_names: list[str]
    topics: Topics
    scale: Scale
    sides: dict[tuple[str, str], Side]

    @classmethod
    def learn(
        cls, names: list[str], topics: Topics, mixtures: np.ndarray, pairs: Pairs, settings: SynthesisSettings
    ) -> "Synthesis":
        """`mixtures` has the topics of each text that `pairs` numbers."""
        scale = Scale.of(pairs.features)
        pairs = pairs._replace(features=scale.standard(pairs.features)).without_chance_gap()
        # NumPy and SciPy each have a pool of threads. On small matrices the two only get in each other's way.
        with threadpool_limits(1):
            sides = {
                (name, side): Side.learn(model, pairs.where(chosen).by_text(mixtures), settings)
                for name, model in MODELS.items()
                for side, chosen in zip(SIDES, (pairs.suits, ~pairs.suits), strict=True)
            }
        return cls(names, topics, scale, sides)

    def music_for(self, model: str, mixtures: np.ndarray) -> list[np.ndarray]:
        """The positive and the negative music of each text, in standard features."""
        return [self.sides[model, side].music_for(mixtures) for side in SIDES]

    def check_features(self, names: Sequence[str]) -> None:
        """Raises `InputError` unless `names` are the features that were learned on."""
        learned = set(self.feature_names)
        differences = {"they lack": learned - set(names), "it does not know": set(names) - learned}
        said = [
            f"{words} {', '.join(sorted(odd)[:5])}{' and more' * (len(odd) > 5)}"
            for words, odd in differences.items()
            if odd
        ]
        if said:
            raise InputError(
                f"The tracks' features are not those that the model learned on: {'; '.join(said)}. "
                "Give tracks with the same features, or learn again with --pairs."
            )

    def to_table(self) -> pa.Table:
        """Rows of `SYNTHESIS_MODEL`."""
        arrays = {"format": np.array(FORMAT), "feature_names": np.array(self.feature_names)}
        arrays |= _named("topics", self.topics._asdict()) | _named("scale", self.scale._asdict())
        for key, side in self.sides.items():
            arrays |= _named(".".join(key), side.model._asdict() | {"mean": side.mean, "trust": side.trust})
        return pa.table(
            [list(arrays), [_npy(array) for array in arrays.values()]], schema=SYNTHESIS_MODEL.arrow
        )

    @classmethod
    def from_table(cls, table: pa.Table) -> "Synthesis":
        """Raises `WarehouseError` for a table that is empty, damaged or of another format."""
        contents = {row["part"]: row["content"] for row in table.to_pylist()}

        def array(part: str) -> np.ndarray:
            return np.lib.format.read_array(io.BytesIO(contents[part]), allow_pickle=False)

        def arrays(prefix: str, names: Sequence[str]) -> list[np.ndarray]:
            return [array(f"{prefix}.{name}") for name in names]

        try:
            if array("format") != FORMAT:
                raise ValueError(f"it has format {array('format')}, not {FORMAT}")
            sides = {
                (name, side): Side(
                    model(*arrays(f"{name}.{side}", model._fields)),
                    *arrays(f"{name}.{side}", ("mean", "trust")),
                )
                for name, model in MODELS.items()
                for side in SIDES
            }
            topics, scale = Topics(*arrays("topics", Topics._fields)), Scale(*arrays("scale", Scale._fields))
            return cls(array("feature_names").tolist(), topics, scale, sides)
        except (KeyError, ValueError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise WarehouseError(
                f"synthesis_model cannot be used: {cause}. Learn again with --pairs."
            ) from None


def _named(prefix: str, arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def _npy(array: np.ndarray) -> bytes:
    content = io.BytesIO()
    np.save(content, array, allow_pickle=False)
    return content.getvalue()
