"""The JavaScript of Vega, Vega-Lite and Vega-Embed, from the installed vl-convert."""

from contextlib import suppress
from importlib.metadata import version

import vl_convert
from platformdirs import user_cache_path

from serendip.errors import InputError
from serendip.warehouse.delivering import deliver


def chart_library() -> str:
    """Bundling it takes longer than all the rest of a report, so it is kept in the user's cache."""
    kept = user_cache_path("serendip") / f"vl-convert-{version('vl-convert-python')}.js"
    with suppress(OSError):
        return kept.read_text("utf-8")
    bundle = vl_convert.javascript_bundle()  # type: ignore[call-arg]
    # A cluster's home may be read-only.
    with suppress(InputError):
        deliver(str(kept), lambda path: path.write_text(bundle, "utf-8"))
    return bundle
