"""What the two generators share around their files."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from serendip.errors import InputError


def seeded(seed: int) -> np.random.Generator:
    if seed < 0:
        raise InputError(f"The seed must be 0 or more, not {seed}.")
    return np.random.default_rng(seed)


def claim_files(folder: Path, names: list[str], description: str) -> list[Path]:
    """Paths in `folder` that do not exist yet. Writes a README.txt that calls their data synthetic."""
    paths = [folder / name for name in names]
    readme = folder / "README.txt"
    if taken := [path.name for path in (*paths, readme) if path.exists()]:
        raise InputError(
            f"{folder} already has {', '.join(taken)}: choose another folder, or empty this one."
        )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        readme.write_text(
            f"Synthetic data from Serendip ({description}): no person or place in it is real.\n"
        )
    except OSError as error:
        raise InputError(f"Cannot write to {folder} ({error.strerror}): choose another folder.") from None
    return paths


def degrees(values: np.ndarray) -> pa.Array:
    """Coordinates that print with six decimals."""
    return pa.array(values).cast(pa.decimal128(9, 6))
