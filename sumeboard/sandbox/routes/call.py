from collections.abc import Callable
from dataclasses import dataclass

from sumeboard.sandbox.files import Files
from sumeboard.sandbox.present import Presenter
from sumeboard.sandbox.store import Job
from sumeboard.sandbox.wire import Request
from sumeboard.sandbox.workspace import Workspace


@dataclass(frozen=True)
class Call:
    """What a view is given."""

    request: Request
    id: str  # the job, model, router or file that the path names
    workspace: Workspace
    files: Files
    on_accept: Callable[[Job], object]

    @property
    def present(self) -> Presenter:
        return Presenter(self.workspace, self.request.origin)
