from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import AuditEntry

Topic = AuditEntry.Topic


def record(actor: Actor | None, topic: Topic, what: str, *, project_id: int | None = None) -> None:
    """Call it in the transaction that makes the change. With no actor, Sumeboard itself made it."""
    AuditEntry.objects.create(
        user=actor.user if actor else None, who=str(actor or "Sumeboard"), topic=topic, what=what, project_id=project_id
    )
