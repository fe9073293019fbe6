"""The options that commands share."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from enum import StrEnum
from functools import cached_property, wraps
from shlex import quote
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

if TYPE_CHECKING:
    from serendip.config import Inputs, Settings
    from serendip.warehouse.base import Warehouse

DEFAULT_WAREHOUSE = "serendip-warehouse"


class LogFormat(StrEnum):
    text = "text"
    json = "json"


@dataclass
class Shared:
    """The options of every command."""

    warehouse: Annotated[
        str | None,
        Option(
            envvar="SERENDIP_WAREHOUSE",
            metavar="PATH",
            help="Folder or URI of the tables.",
            show_default=DEFAULT_WAREHOUSE,
        ),
    ] = None
    schema: Annotated[
        str | None, Option(metavar="NAME", help="catalog.schema of the tables, in place of a folder.")
    ] = None
    config: Annotated[str | None, Option(metavar="FILE", help="TOML file of settings.")] = None
    set: Annotated[list[str] | None, Option(metavar="KEY=VALUE", help="One setting. May be repeated.")] = None
    log_format: Annotated[
        LogFormat, Option(help="Progress for people, or a line of JSON for each event.")
    ] = LogFormat.text

    run_id: Annotated[
        str | None, Option(metavar="ID", help="Stamps the commits; give one to all stages of a run.")
    ] = None

    @cached_property
    def settings(self) -> "Settings":
        from serendip.warehouse.configuring import settings_from

        return settings_from(self.config, self.set or (), hive=bool(self.schema))

    @property
    def location(self) -> str | None:
        return self.warehouse or (None if self.schema else DEFAULT_WAREHOUSE)

    @property
    def where(self) -> str:
        """The option that names this warehouse, to paste into a shell."""
        return f"--schema {quote(self.schema)}" if self.schema else f"--warehouse {quote(str(self.location))}"

    def open(self) -> "Warehouse":
        from serendip.warehouse.opening import open_warehouse

        return open_warehouse(self.location, schema=self.schema, settings=self.settings, small=True)


def input_path(help: str) -> Any:
    return Option(metavar="PATH", help=help, rich_help_panel="Input")


@dataclass
class Sources:
    """The options of the commands that ingest."""

    checkins: Annotated[str | None, input_path("Check-ins: a file, folder, glob, URI or catalog table.")] = (
        None
    )
    pois: Annotated[str | None, input_path("The POIs' names, categories and positions.")] = None
    cities: Annotated[str | None, input_path("City centres, which become the regions.")] = None
    train: Annotated[str | None, input_path("The training part of check-ins that are already split.")] = None
    test: Annotated[str | None, input_path("Their test part.")] = None
    validation: Annotated[str | None, input_path("Their validation part, if any.")] = None

    append: Annotated[
        bool,
        Option(
            "--append",
            help="Add to the stored check-ins, in place of replacing them.",
            rich_help_panel="Input",
        ),
    ] = False

    def inputs(self) -> "Inputs":
        from serendip.config import Inputs

        return Inputs(self.checkins, self.pois, self.cities, self.train, self.test, self.validation)


def with_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives Typer the fields of each parameter that is a dataclass as options of `command`."""
    own = inspect.signature(command, eval_str=True).parameters
    groups: dict[str, Any] = {
        name: one.annotation for name, one in own.items() if is_dataclass(one.annotation)
    }
    fields = {name: inspect.signature(group, eval_str=True).parameters for name, group in groups.items()}

    @wraps(command)
    def expanded(**options: Any) -> None:
        for name, group in groups.items():
            options[name] = group(**{field: options.pop(field) for field in fields[name]})
        # A bad setting stops every command before it starts any work.
        _ = options["shared"].settings
        command(**options)

    parameters = [parameter for name, parameter in own.items() if name not in groups]
    parameters += [parameter for group in fields.values() for parameter in group.values()]
    expanded.__signature__ = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in parameters])  # type: ignore[attr-defined]
    expanded.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return expanded
