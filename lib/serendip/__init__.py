"""Serendip recommends places that people will like and would not have found themselves.

Each name is imported when it is first used, so that `import serendip` starts nothing heavy.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "Inputs": "config",
    "Settings": "config",
    "load_settings": "config",
    "SerendipError": "errors",
    "spark_session": "warehouse.session",
    "open_warehouse": "warehouse.opening",
    "run": "stages.starting",
    "run_sylar": "stages.content_runs",
    "ingest": "sources",
    "incidence": "graph.incidence",
    "covisits": "graph.covisits",
    "neighbourhoods": "graph.neighbourhoods",
    "category_similarity": "graph.similarity",
    "recommend": "scoring.recommending",
    "evaluate": "evaluation.study",
    "tune": "evaluation.tuning",
    "status": "lookup.status",
    "explain": "lookup.explaining",
    "related": "lookup.relating",
    "export": "lookup.exporting",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'serendip' has no attribute '{name}'")
    return getattr(import_module(f"serendip.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
