"""Turns an exception into the sentence that the user sees."""

import re

from serendip.errors import SerendipError

_FROM_EXECUTOR = re.compile(r"serendip\.errors\.\w+: (.+)")
_PYTHON_CAUSE = re.compile(r"^[\w.]+Error: .+", re.MULTILINE)
_JAVA_CAUSE = re.compile(r"^(?:Caused by)?: [\w.$]+: (.+)", re.MULTILINE)


def describe(error: Exception) -> str | None:
    """None for a fault in Serendip itself, which deserves its trace."""
    if isinstance(error, SerendipError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error}. Check the path, its permissions and the free space."
    if any(kind.__name__ == "DeltaError" for kind in type(error).__mro__):
        return f"A Delta table cannot be used: {error}. Restore its files, or delete it and run again."
    if not type(error).__module__.startswith(("pyspark", "py4j", "delta")):
        return None
    text = str(error)
    if ours := _FROM_EXECUTOR.search(text):
        return ours[1]
    if "OutOfMemoryError" in text:
        return "Spark ran out of memory. Give it more, with --set spark.memory=8g for a local session."
    if re.search(r"Concurrent\w+Exception|(Metadata|Protocol)ChangedException|DELTA_CONCURRENT", text):
        return (
            "Another run changed the table at the same moment, and its result stands. Run again when it ends."
        )
    lines = text.strip().splitlines()
    causes = _PYTHON_CAUSE.findall(text) or _JAVA_CAUSE.findall(text) or lines[:1]
    return f"Spark failed: {''.join(causes[-1:])} Set SERENDIP_DEBUG=1 for the whole trace."
