"""Where SyLAR's inputs are."""

from serendip.config.section import Section


class ContentSettings(Section):
    """Each input is a file, folder, glob, URI or catalog table."""

    documents: str | None = None
    places: str | None = None
    sites: str | None = None
    labels: str | None = None
    corpus: str | None = None
    tracks: str | None = None
    pairs: str | None = None
    by_tags: bool = False

    @property
    def paths(self) -> list[str]:
        return [value for value in self.model_dump().values() if isinstance(value, str)]
