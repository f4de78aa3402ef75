from jobs.models.assets import Asset
from jobs.models.batches import Batch, Submission
from jobs.models.catalogue import CatalogueModel, Quote
from jobs.models.jobs import Job, JobEvent, Status
from jobs.models.workers import Heartbeat, Lease, Queue
from jobs.models.workspace import Workspace

__all__ = [
    "Asset",
    "Batch",
    "CatalogueModel",
    "Heartbeat",
    "Job",
    "JobEvent",
    "Lease",
    "Queue",
    "Quote",
    "Status",
    "Submission",
    "Workspace",
]
