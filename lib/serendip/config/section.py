"""The base of every table of settings."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

Count = Annotated[int, Field(ge=1, strict=True)]
Seed = Annotated[int, Field(ge=0, lt=2**31, strict=True)]

# Where a list is expected, one value stands for a list of one.
Listed = BeforeValidator(lambda value: [value] if isinstance(value, str | int) else value)


class Section(BaseModel):
    """Settings that cannot change once read, and that refuse an unknown key."""

    model_config = ConfigDict(frozen=True, extra="forbid")
