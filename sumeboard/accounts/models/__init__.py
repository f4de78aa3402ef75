from sumeboard.accounts.models.audit import AuditEntry
from sumeboard.accounts.models.inbox import Notice
from sumeboard.accounts.models.people import User
from sumeboard.accounts.models.projects import Client, Membership, Project, ProjectQuerySet, Role
from sumeboard.accounts.models.tokens import Token

__all__ = ["AuditEntry", "Client", "Membership", "Notice", "Project", "ProjectQuerySet", "Role", "Token", "User"]
