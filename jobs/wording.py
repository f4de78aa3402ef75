"""A job in plain words: what is happening, what it cost and what to do next. Every interface says the same."""

from collections import Counter
from datetime import datetime
from typing import NamedTuple

from django.utils import timezone

from jobs import money
from jobs.models import Job, Status, Workspace
from jobs.sume.errors import EMPTY_BALANCE, FULL_QUEUE, SPEND_LIMIT, SPENDS_KEY

DASHBOARD = "https://www.sume.com/dashboard"
# The code of the pause, and of the holds, with which a restored site starts.
RESTORED = "restored"

STATES = {
    Status.WAITING: "Waiting",
    Status.SUBMITTING: "Sending",
    Status.QUEUED: "Queued at Sume",
    Status.PROCESSING: "Rendering",
    Status.HELD: "Held",
    Status.COMPLETED: "Done",
    Status.FAILED: "Failed",
    Status.CANCELED: "Canceled",
}
UPLOAD_DELAYS = {
    "uploading": "Waiting for its references to be uploaded to Sume.",
    "upload_failing": "Waiting for a reference whose upload to Sume failed, and is being tried again.",
}
DELAYS = {
    **UPLOAD_DELAYS,
    **dict.fromkeys(FULL_QUEUE, "Waiting for room in Sume's queue."),
    "rate_limited": "Waiting for Sume's rate limit to reset.",
    "provider_capacity_exceeded": "Waiting for the model, which is at capacity.",
    "unreachable": "Waiting for Sume, which cannot be reached.",
    "fault": "Sumeboard could not prepare this job and will try again. The server's log has the cause.",
}


class Trouble(NamedTuple):
    reason: str
    remedy: str
    remedy_url: str


def account_trouble(code: str) -> Trouble:
    if code == RESTORED:
        reason = "This site was restored from a backup, and the original may have paid for jobs since."
        return Trouble(reason, "Make sure that it is stopped, import those jobs, then resume.", "")
    if code in EMPTY_BALANCE:
        return Trouble("Sume's balance is too low.", "Top up in Sume's dashboard, then resume.", DASHBOARD)
    if code == SPEND_LIMIT:
        remedy = "Raise the limit in Sume's dashboard or wait for it to reset, then resume."
        return Trouble("The API key has reached its spend limit.", remedy, f"{DASHBOARD}/api-keys")
    remedy = "Put a working key in SUME_API_KEY, restart Sumeboard, then resume."
    return Trouble("Sume rejected the API key.", remedy, f"{DASHBOARD}/api-keys")


def moment(at: datetime) -> str:
    return f"{timezone.localtime(at):%d %b %Y at %H:%M %Z}".removeprefix("0")


def state(job: Job) -> str:
    if job.canceling and job.status != Status.HELD:
        return "Canceling"
    if job.status == Status.SUBMITTING and job.delay_code:
        return "Confirming"
    if job.status == Status.COMPLETED and job.outputs_known and not job.outputs:
        return "Done, with no files"
    return STATES[Status(job.status)] + (", slowly" if job.is_slow and not job.terminal else "")


def tally(counts: Counter[str]) -> str:
    """Jobs by status, as in “340 done, 12 waiting, 8 failed”."""
    order = (Status.COMPLETED, *(status for status in Status if status != Status.COMPLETED))
    return ", ".join(f"{counts[one]:,} {STATES[one][0].lower()}{STATES[one][1:]}" for one in order if counts[one])


def cost(job: Job) -> str:
    if job.cost_micros is None:
        # The reservation, which is in whole cents like the price that was shown and the cost that will be booked.
        is_priced = job.quote_micros is not None or job.reserved_micros
        return f"about {money.as_text(job.reserved_micros)}" if is_priced else "Price unknown"
    if job.cost_is_estimate:
        return f"{money.as_text(job.cost_micros)}, unconfirmed" if job.cost_micros else "Cost unknown"
    return money.as_text(job.cost_micros) if job.cost_micros else "No charge"


def explanation(job: Job, workspace: Workspace) -> str:
    """Why the job stands as it does, and what to do about it. Empty when the state says it all."""
    match job.status:
        case Status.WAITING:
            return _waiting_for(job, workspace)
        case Status.SUBMITTING if job.canceling:
            return "Finding out whether Sume has this job. If it does not, the cancel is free."
        case Status.SUBMITTING if job.delay_code:
            return "Sume's answer was lost. Sumeboard is looking for the job there, and will not pay for it twice."
        case Status.QUEUED | Status.PROCESSING if job.delay_code:
            return "Sume could not be read just now. The job is unaffected, and will be checked again."
        case Status.QUEUED | Status.PROCESSING if job.is_slow:
            return "This is taking longer than usual. Sume still has it, and the result will be collected."
        case Status.HELD | Status.FAILED:
            return error_message(job)
        case Status.CANCELED if job.cost_is_estimate or job.outputs:
            return "Given up here, but Sume had or may have had the job."
        case Status.COMPLETED:
            return _shortfall(job)
    return ""


def error_message(job: Job) -> str:
    """For a held or failed job: what happened, whether it cost anything, and what to do next."""
    if job.needs_consent:
        happened = account_trouble(job.error_code).reason if job.error_code in SPENDS_KEY else job.error_message
        return (
            f"{happened} An earlier send may have been charged, so Sumeboard keeps looking for it. "
            "A manager can send it again or abandon it, accepting that charge."
        )
    if job.price_rose:
        return f"{job.error_message} Nothing was charged. Accept the new price, or cancel."
    if job.status == Status.HELD:
        trouble = account_trouble(job.error_code)
        return f"{trouble.reason} Nothing was charged. {trouble.remedy}"
    if job.status != Status.FAILED:
        return job.error_message
    if job.cost_micros is None or job.cost_is_estimate:
        charged = "Sume refunds failed jobs, but has not confirmed it yet."
    else:
        charged = f"Sume charged {money.as_text(job.cost_micros)}." if job.cost_micros else "Nothing was charged."
    if job.error_code == "content_policy_rejected":
        return f"The model's content policy rejected this request. {charged} Reword the prompt or try another model."
    advice = "Run it again, or try another model." if job.sume_job_id else "Change the settings or try another model."
    return f"{job.error_message.rstrip('.')}. {charged} {advice}"


def _waiting_for(job: Job, workspace: Workspace) -> str:
    now = timezone.now()
    if job.batch and job.batch.paused_at:
        return "Waiting for its batch to be resumed. Canceling is free."
    if workspace.paused_at:
        return "Waiting for sending to be resumed."
    if job.delay_code in UPLOAD_DELAYS or (job.send_after and job.send_after > now):
        return DELAYS.get(job.delay_code, "Sume could not take it just now. Waiting to try again.")
    if workspace.send_after and workspace.send_after > now:
        return DELAYS.get(workspace.send_delay_code, DELAYS["rate_limited"])
    return "Waiting for a free slot at Sume. Canceling is free."


def _shortfall(job: Job) -> str:
    if not job.outputs_known:
        return "Sume has finished, but has not listed any files yet. Sumeboard keeps asking."
    made = len(job.outputs)
    if made >= job.outputs_asked:
        return ""
    files = f"only {made} of the {job.outputs_asked} files asked for" if made else "no files"
    if job.cost_micros is None or job.cost_is_estimate:
        return f"Sume returned {files}, and has not confirmed the cost."
    return f"Sume returned {files}. It charged {money.as_text(job.cost_micros)}."
