"""The dependencies, which differ by platform. Everything else is in pyproject.toml."""

import os

from setuptools import setup

SPARK = ["pyspark==4.2.0", "delta-spark==4.4.1"]
LIBRARIES = [
    "deltalake>=1.8,<2",
    "jinja2>=3.1",
    "numba>=0.61",
    "numpy>=1.26",
    "pandas>=2.2,<3",
    "platformdirs>=4",
    "psutil>=5.9",
    "pyarrow>=20",
    "pydantic>=2.7,<3",
    "rich>=13",
    "scipy>=1.11",
    "spacy>=3.8,<4",
    "threadpoolctl>=3.5",
    "typer>=0.16",
    "vl-convert-python>=1.9,<2",
    "xlsxwriter>=3.2",
]

# Databricks brings its own Spark, and installing another ends a serverless session.
setup(install_requires=LIBRARIES if os.environ.get("SERENDIP_WITHOUT_SPARK") else SPARK + LIBRARIES)
