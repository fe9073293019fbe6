"""The benchmarks' inputs and the peers' environment, each made once."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from deltalake import DeltaTable

from serendip.synthetic import write_world

ROOT = Path(__file__).parents[1]
WORK = Path(os.environ.get("SERENDIP_BENCHMARK_WORK", ROOT / "benchmarks/work")).resolve()
REFERENCE = Path(os.environ.get("SERENDIP_REFERENCE", ROOT.parent / "shared"))
NEW_YORK = REFERENCE / "data/checkins/new_york/nyc_reconstructed.tsv.gz"


def public(path: Path) -> Path:
    if not path.exists():
        raise SystemExit(f"{path} is absent. Set SERENDIP_REFERENCE to the folder of public data sets.")
    return path


def fresh(name: str) -> Path:
    shutil.rmtree(WORK / name, ignore_errors=True)
    return WORK / name


def world(scale: float, checkins: Path | None = None, cities: bool = True) -> list:
    """The options that read the synthetic world at `scale`."""
    folder = WORK / f"world-{scale:g}"
    if not folder.exists():
        write_world(folder, scale=scale)
    options = ["--checkins", checkins or folder / "checkins.tsv", "--pois", folder / "pois.tsv"]
    return [*options, "--cities", folder / "cities.tsv"] if cities else options


def peers_python() -> Path:
    environment = ROOT / ".venvs/peers"
    if not (environment / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        subprocess.run([environment / "bin/pip", "install", "-qr", ROOT / "benchmarks/peers.txt"], check=True)
        (environment / "installed").touch()
    return environment / "bin/python"


def read(warehouse: Path, table: str, *columns: str) -> pd.DataFrame:
    return DeltaTable(warehouse / table).to_pyarrow_dataset().to_table(list(columns) or None).to_pandas()


def for_peers(warehouse: Path) -> tuple[Path, Path]:
    """The warehouse's incidence as Parquet: as it is, and with numbers for ids."""
    rows = read(warehouse, "incidence")
    rows.to_parquet(WORK / "incidence.parquet")
    numbered = {
        "user_idx": rows.groupby(["region", "user_id"]).ngroup().astype("int32"),
        "item_idx": pd.factorize(rows["poi_id"])[0].astype("int32"),
        "rating": rows["checkins"].astype(float),
    }
    pd.DataFrame(numbered).to_parquet(WORK / "numbered.parquet", row_group_size=100_000)
    return WORK / "incidence.parquet", WORK / "numbered.parquet"


def without_two_days(scale: float, warehouse: Path) -> list[Path]:
    """The check-ins in three files: the rest, and a late day each of the median and the largest city."""
    rows = pd.read_csv(world(scale)[1], sep="\t", header=None, dtype=str)
    regions = rows[1].map(read(warehouse, "pois", "region", "poi_id").set_index("poi_id")["region"])
    cities, days = regions.value_counts().index, rows[2].str[4:10] + rows[2].str[-4:]
    new = [
        (regions == city) & (days == days[regions == city].iloc[int(0.99 * (regions == city).sum())])
        for city in (cities[len(cities) // 2], cities[0])
    ]
    paths = [WORK / f"{name}.tsv" for name in ("history", "median", "largest")]
    for path, part in zip(paths, (~new[0] & ~new[1], *new), strict=True):
        rows[part].to_csv(path, sep="\t", header=False, index=False)
    return paths


def lopsided_city() -> Path:
    """A synthetic city of 20,000 users, where one has been to all 50,000 places and all have been to one."""
    chance, users, pois = np.random.default_rng(0), 20_000, 50_000
    ordinary = chance.integers(users, size=600_000), (pois * chance.random(600_000) ** 3).astype(int)
    user = np.concatenate([ordinary[0], np.zeros(pois, int), np.arange(users)])
    poi = np.concatenate([ordinary[1], np.arange(pois), np.zeros(users, int)])
    kinds = np.array(["Bar", "Park", "Museum", "Café", "Airport", "Gym", "Bakery", "Library"])
    times = pd.to_datetime(chance.integers(1_600_000_000, 1_630_000_000, len(user)), unit="s", utc=True)
    rows = {"user_id": user, "poi_id": poi, "category": kinds[poi % len(kinds)], "timestamp": times}
    pd.DataFrame(rows).to_csv(WORK / "lopsided.csv", index=False)
    return WORK / "lopsided.csv"
