"""Scores the models on public check-ins, and writes the tables into the docs."""

import json
from pathlib import Path

import pandas as pd
from inputs import NEW_YORK, REFERENCE, ROOT, fresh, public, read
from running import LISTS_ONLY, Rows, cells, main, publish, serendip

CHECKINS = REFERENCE / "data/checkins"
INPUTS = {
    "New York": ["--checkins", NEW_YORK],
    "Melbourne": [
        "--checkins",
        CHECKINS / "melbourne/userVisits-Melb.csv",
        "--pois",
        CHECKINS / "melbourne/poi-Melb-all.csv",
    ],
    "Gowalla": ["--checkins", CHECKINS / "gowalla_new_york/gowalla_events.csv.gz"],
}
PAPER = ["discovery_v1", "discovery_v2", "stacp", "lglmf", "rank_geofm", "popularity"]
RIVALS = ["discovery_plus", "discovery_v1", "discovery_v2", "popularity", "als", "item_knn"]
COLUMNS = {
    "f_measure": ("F@20", ".4f"),
    "serendipity": ("Serendipity", ".4f"),
    "coverage": ("Coverage", ".3f"),
    "ild_geo": ("ILDGeo, km", ".1f"),
    "div_cat": ("DivCat", ".1f"),
    "fidelity": ("Fidelity", ".2f"),
    "user_coverage": ("Users served", ".0%"),
}


def options(**settings: object) -> list[str]:
    return [word for key, value in settings.items() for word in ("--set", f"{key}={json.dumps(value)}")]


def scores(warehouse: Path, names: list[str]) -> dict[str, list[str]]:
    metrics = read(warehouse, "metrics").query("region.isna() and n == 20 and population == 'all'")
    table = metrics.pivot(index="model", columns="metric", values="value").reindex(columns=names)
    return {
        model: ["" if pd.isna(row[name]) else format(row[name], COLUMNS[name][1]) for name in names]
        for model, row in table.iterrows()
    }


def against(warehouse: Path, model: str, population: str, metric: str = "f_measure") -> pd.DataFrame:
    """The paired tests of `model`, which comes first among those evaluated, by the other model."""
    tests = read(warehouse, "comparisons")
    return tests.query("model_a == @model and population == @population and metric == @metric").set_index(
        "model_b"
    )


def p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"{value:.3f}"


def study() -> Rows:
    """The paper's study on each set, with popularity beside its five models."""
    rows = [["Set", "α", "Seconds", "Best α, all users", "Best α, served users"]]
    for name, alpha in (("New York", 10), ("Melbourne", 5), ("Gowalla", 3)):
        out, chosen = fresh(f"study-{name}"), options(alpha=alpha, **{"evaluate.models": PAPER})
        paper = ["--config", ROOT / "conf/paper.toml"]
        public(INPUTS[name][1])
        run = serendip(out, "run", "--tune", *INPUTS[name], *paper, *chosen, model="discovery_v1")
        table = _study_rows(out, PAPER, "")
        curve = read(out, "tuning").query(
            "region.isna() and n == 20 and metric == 'f_measure' and model == 'discovery_v1'"
        )
        best = (
            curve.sort_values("score", ascending=False)
            .drop_duplicates("population")
            .set_index("population")["value"]
        )
        rows.append([name, str(alpha), cells(run.whole)[0], best["all"], best["served"]])
        if name == "New York":
            few = [*PAPER[:2], "popularity"]
            serendip(out, "evaluate", *paper, *options(alpha=3, **{"evaluate.models": few}))
            table += _study_rows(out, few[:2], " at α = 3")
        header = [
            "Model",
            *(title for title, _ in COLUMNS.values()),
            "F@20 on v1's users",
            "p, all",
            "p, v1's users",
        ]
        publish(f"study {name}", [header, *table])
    return rows


def _study_rows(warehouse: Path, models: list[str], suffix: str) -> Rows:
    found, rows = scores(warehouse, list(COLUMNS)), []
    everyone, served = (against(warehouse, "discovery_v1", population) for population in ("all", "served"))
    for model in filter(found.__contains__, models):
        if model == "discovery_v1":
            paired = [f"{served.loc['popularity', 'value_a']:.4f}", "", ""]
        else:
            tests = (p_value(table.loc[model, "p_adjusted"]) for table in (everyone, served))
            paired = [f"{served.loc[model, 'value_b']:.4f}", *tests]
        rows.append([f"`{model}`{suffix}", *found[model], *paired])
    return rows


def _rivals(name: str, split: str, models: list[str] = RIVALS) -> Rows:
    """The peers are tuned on the validation part. Serendip's models keep their defaults."""
    sweeps = {"alpha": [], "discovery_plus.adventure": []}
    chosen = {"tuned": True, "evaluate.models": models, "evaluate.split": split}
    chosen |= {f"tune.{key}": values for key, values in sweeps.items()}
    out, names = fresh(f"rivals-{name}-{split}"), list(COLUMNS)[:5]
    public(INPUTS[name][1])
    serendip(out, "run", "--tune", *INPUTS[name], *LISTS_ONLY, *options(**chosen), model=None)
    found, tests = scores(out, names), against(out, "discovery_plus", "all")["p_adjusted"].map(p_value)
    return [
        ["Model", *(COLUMNS[metric][0] for metric in names), "p, F@20"],
        *([f"`{model}`", *found[model], tests.get(model, "")] for model in models if model in found),
    ]


def headline() -> Rows:
    return _rivals("New York", "per_user")


def gowalla() -> Rows:
    return _rivals("Gowalla", "per_user", RIVALS + PAPER[2:5])


def gowalla_in_time() -> Rows:
    return _rivals("Gowalla", "global", RIVALS + PAPER[2:5])


if __name__ == "__main__":
    main(study, headline, gowalla, gowalla_in_time)
