from jobs.models.assets import Asset
from jobs.models.batches import Batch, Submission
from jobs.models.budgets import Budget
from jobs.models.catalogue import CatalogueModel, Quote
from jobs.models.jobs import Job, JobEvent, Status
from jobs.models.ledger import LedgerEntry
from jobs.models.references import Reference, Upload
from jobs.models.restores import LostJob
from jobs.models.workers import Heartbeat, Lease, Queue
from jobs.models.workspace import Workspace

__all__ = [
    "Asset",
    "Batch",
    "Budget",
    "CatalogueModel",
    "Heartbeat",
    "Job",
    "JobEvent",
    "Lease",
    "LedgerEntry",
    "LostJob",
    "Queue",
    "Quote",
    "Reference",
    "Status",
    "Submission",
    "Upload",
    "Workspace",
]
