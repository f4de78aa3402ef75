from jobs.actions.references import fault_in, prepare
from jobs.models import Asset
from jobs.sume.catalog import Field
from sumeboard.accounts.actor import Actor
from sumeboard.library.actions.uploads import UnusableFile


def attach(actor: Actor, asset: Asset, field: Field) -> None:
    """Readies a file for a form's input. An image goes to Sume only with a job, as its price does not depend on it."""
    if fault := fault_in(field, asset):
        raise UnusableFile(fault)
    if not asset.is_image:
        prepare(actor, asset)
