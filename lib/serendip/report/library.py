"""The JavaScript of Vega, Vega-Lite and Vega-Embed, from the installed vl-convert."""

from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import vl_convert
from platformdirs import user_cache_path


def chart_library() -> str:
    """Bundling it takes longer than all the rest of a report, so it is kept in the user's cache."""
    kept = user_cache_path("serendip") / f"vl-convert-{version('vl-convert-python')}.js"
    with suppress(OSError):
        return kept.read_text("utf-8")
    bundle = vl_convert.javascript_bundle()  # type: ignore[call-arg]
    # A cluster's home may be read-only, and another report may read the file at any moment.
    with suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=kept.parent) as folder:
            Path(folder, kept.name).write_text(bundle, "utf-8")
            Path(folder, kept.name).replace(kept)
    return bundle
