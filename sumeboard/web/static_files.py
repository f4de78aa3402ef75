from whitenoise.storage import CompressedManifestStaticFilesStorage

IMPORT = r"""(?P<matched>(?P<lead>\b(?:from|import)\s+)"(?P<url>\.{1,2}/[^"]+\.js)")"""


class StaticFiles(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    """Our modules import each other by their hashed names too, so that none is cached stale or run twice.

    Django's own switch for this trips over the comments in libraries' scripts.
    """

    patterns = (*CompressedManifestStaticFilesStorage.patterns, ("js/*.js", [(IMPORT, '%(lead)s"%(url)s"')]))
