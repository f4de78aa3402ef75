from sumeboard.sheets.models.items import Alias, Item
from sumeboard.sheets.models.sheets import Cell, Sheet, Version

__all__ = ["Alias", "Cell", "Item", "Sheet", "Version"]
