from sumeboard.sheets.admin import batches, sheets

__all__ = ["batches", "sheets"]
