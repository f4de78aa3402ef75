from sumeboard.sheets.models.items import Item
from sumeboard.sheets.models.sheets import Cell, Sheet, Version

__all__ = ["Cell", "Item", "Sheet", "Version"]
