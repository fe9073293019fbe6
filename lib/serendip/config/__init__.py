"""Settings, validated before Spark starts."""

from serendip.config.input import Inputs
from serendip.config.loading import load_settings
from serendip.config.settings import Settings

__all__ = ["Inputs", "Settings", "load_settings"]
