"""The settings of `sylar audio-features` and `sylar synthesis`."""

from typing import Annotated, Literal

from pydantic import Field

from serendip.config.section import Count, Section, Seed


class AudioSettings(Section):
    """How much of each file is analysed."""

    max_seconds: Annotated[float, Field(ge=2, allow_inf_nan=False)] | None = None


class SynthesisSettings(Section):
    """How the music for a text is learned and chosen."""

    model: Literal["neural", "content"] = "neural"
    top_n: Annotated[Count, Field(le=1000)] = 10
    threshold: Annotated[float, Field(gt=0, le=1)] = 0.45
    min_tag_similarity: Annotated[float, Field(ge=0, lt=1)] = 0.01
    topics: Annotated[Count, Field(ge=2, le=500)] = 10
    neighbours: Count = 100
    music_directions: Count = 3
    hidden_units: Annotated[Count, Field(le=1000)] = 16
    weight_decay: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 0.3
    areas: Annotated[Count, Field(le=10_000)] = 100
    folds: Annotated[Count, Field(le=100)] = 10
    sample_texts: Count = 10_000
    sample_pairs: Count = 100_000
    seed: Seed = 0
