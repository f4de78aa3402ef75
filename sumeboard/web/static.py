from whitenoise.storage import CompressedManifestStaticFilesStorage


class HashedStaticFiles(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    """Our scripts import each other, and one known by two names would run twice.

    Django's own support for this also rewrites libraries' scripts, and fails on those that mention other files.
    """

    patterns = (
        *CompressedManifestStaticFilesStorage.patterns,
        ("js/*.js", [(r'(?P<matched>(?P<word>from|import) "(?P<url>\.\.?/[^"]+)")', '%(word)s "%(url)s"')]),
    )
