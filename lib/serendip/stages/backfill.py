"""Sees the check-ins as they stood at the moment `as_of`."""

from datetime import datetime

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from serendip.warehouse.pieces import Pieces


def has_later_checkins(checkins: DataFrame, as_of: datetime) -> bool:
    return not checkins.where(is_later(as_of)).isEmpty()


def checkins_as_of(checkins: Pieces, as_of: datetime | None) -> Pieces:
    return Pieces.of(checkins.frame.where(~is_later(as_of))) if as_of else checkins


def is_later(as_of: datetime) -> Column:
    """False for a check-in without a time."""
    return F.col("timestamp").isNotNull() & (F.col("timestamp") > F.lit(as_of.isoformat()).cast("timestamp"))
