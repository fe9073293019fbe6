"""Checks the Java that Spark would use."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from serendip.errors import SetupError

_OLDEST = 17


def java_version() -> int:
    """Java's major version. Raises `SetupError` where it is missing or too old for Spark."""
    home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=str(Path(home, "bin")) if home else None)
    report = subprocess.run([java, "-version"], capture_output=True, text=True).stderr if java else ""
    found = re.search(r'version "(?:1\.)?(\d+)', report)
    if found and int(found[1]) >= _OLDEST:
        return int(found[1])
    where = f"JAVA_HOME ({home})" if home else "the PATH"
    raise SetupError(
        f"Spark needs Java {_OLDEST} or later, but {where} has {f'Java {found[1]}' if found else 'no Java'}: "
        "install a JDK and point JAVA_HOME at it."
    )
