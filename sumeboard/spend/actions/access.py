from sumeboard.accounts.actor import Actor
from sumeboard.web.problems import Forbidden


def require_bookkeeper(actor: Actor) -> None:
    if not actor.keeps_books:
        raise Forbidden("Only an administrator or finance may do that.")
