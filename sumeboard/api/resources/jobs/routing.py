from ninja import Router

# Shared, because ninja serves all the methods of a path from one router.
router = Router(tags=["Jobs"])
