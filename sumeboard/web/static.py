from whitenoise.storage import CompressedManifestStaticFilesStorage


class HashedStaticFiles(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    # Modules import each other, and one known by two names would run twice.
    support_js_module_import_aggregation = True
