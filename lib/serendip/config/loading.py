"""Reads settings from a TOML file and `key=value` pairs, and explains what is wrong with them."""

import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from serendip.config.settings import Settings
from serendip.errors import SettingsError
from serendip.models import MODELS, model_class

_SPARK_CONF, _TUNE = "spark.conf.", "tune."


def load_settings(
    config: str | Path | None = None,
    overrides: Mapping[str, Any] | Iterable[str] = (),
    read: Callable[[str], bytes] = lambda path: Path(path).read_bytes(),
) -> Settings:
    """The settings in the TOML file `config`, with `overrides` on top.

    `overrides` is a mapping such as `{"privacy.min_visitors": 5}`, or strings as `--set` takes them.
    `read` gives the file's bytes.
    """
    given = dict(flatten(overrides)) if isinstance(overrides, Mapping) else dict(map(_assignment, overrides))
    from_file = dict(flatten(_parse(str(config), read))) if config else {}
    values = from_file | given
    origins = {key: "" if key in given else f" in {config}" for key in values}
    for key in values:
        _check_known(key, origins[key])
    try:
        return Settings.model_validate(_nest(values))
    except ValidationError as error:
        raise SettingsError(_describe(error, origins)) from None


def flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The values of nested tables under dotted keys."""
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def setting_names(section: type[BaseModel] = Settings, prefix: str = "") -> Iterator[str]:
    """The dotted name of every setting in `section`."""
    for name, field in section.model_fields.items():
        if isinstance(field.default, BaseModel):
            yield from setting_names(type(field.default), f"{prefix}{name}.")
        else:
            yield prefix + name


def _parse(path: str, read: Callable[[str], bytes]) -> dict[str, Any]:
    try:
        return tomllib.loads(read(path).decode("utf-8-sig"))
    except OSError as error:
        raise SettingsError(
            f"Cannot read the config file {path}: {error.strerror}. Check the path."
        ) from None
    except ValueError as error:
        raise SettingsError(f"{path} is not TOML in UTF-8: {error}. Correct the file.") from None


def _assignment(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not equals:
        raise SettingsError(f"--set {text} has no value. Write it as --set key=value.")
    try:
        return key.strip(), tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return key.strip(), value


def _check_known(key: str, origin: str) -> None:
    known = list(setting_names())
    if key in known or key.startswith(_SPARK_CONF):
        return
    prefix = _TUNE if key.startswith(_TUNE) else ""
    for name in get_close_matches(key.removeprefix(prefix).partition(".")[0], MODELS):
        known += setting_names(model_class(name), f"{prefix}{name}.")
    if key in known:
        return
    # A right name in the wrong table is as common as a misspelt one.
    misplaced = [name for name in known if name.rpartition(".")[2] == key.rpartition(".")[2].lower()]
    closest = get_close_matches(key.lower(), known, 1, 0.85) or misplaced or get_close_matches(key, known, 1)
    advice = f"Did you mean '{closest[0]}'?" if closest else "docs/settings.md lists them all."
    raise SettingsError(f"Unknown setting '{key}'{origin}. {advice}")


def _nest(values: Mapping[str, Any]) -> dict[str, Any]:
    nested: dict[str, Any] = {}
    for key, value in values.items():
        # Spark's own keys keep their dots.
        *tables, name = key.split(".", 2)
        table = nested
        for part in tables:
            table = table.setdefault(part, {})
        table[name] = value
    return nested


def _describe(error: ValidationError, origins: Mapping[str, str]) -> str:
    problem = error.errors()[0]
    cause = problem["msg"].removeprefix("Value error, ")
    place = ".".join(part for part in problem["loc"] if isinstance(part, str))
    if not place:
        return cause
    key = next((key for key in origins if key == place or key.endswith(f".{place}")), place)
    cause = cause[0].lower() + cause[1:] + ("" if cause.endswith((".", "?")) else ".")
    return f"Setting {key} = {problem['input']!r}{origins.get(key, '')} is not valid: {cause}"
