"""The errors that Serendip raises on purpose. Each says what was wrong, where, and what to do."""


class SerendipError(Exception):
    """A problem that the user can fix. The command line prints it without a trace."""


class SettingsError(SerendipError):
    """A setting is unknown, has a bad value or contradicts another."""


class InputError(SerendipError):
    """An input file or table cannot be used."""


class MissingDataError(SerendipError):
    """The check-ins lack something that this step needs, such as times or categories."""


class SetupError(SerendipError):
    """Java, Delta's jars or a spaCy model is missing."""


class WarehouseError(SerendipError):
    """A table is missing, stale or not Serendip's to change."""


class CheckError(SerendipError):
    """New lists failed a check, and the old ones stay."""
