"""Who may use each page. The world's things were made by the creator."""

from tests.access.asks import (
    ADMINISTRATORS,
    ANY_CREATOR,
    ANY_MANAGER,
    BOOKKEEPERS,
    CREATORS,
    EVERYONE,
    FILE,
    MANAGERS,
    MEMBERS,
    NOBODY,
    OVERSEERS,
    SIGNED_IN,
    get,
    post,
    question,
)
from tests.access.review import REVIEW
from tests.access.storyboards import STORYBOARDS
from tests.access.world import WORK

PAYING = {"press": "a" * 32, "agreed": "5000000"}
COMPOSED = {"project": "{project}", "model": "aurora-2", "options_of": "aurora-2", "prompt": "a kite", "takes": 1}
HERE = {"project": "{project}"}
ONE = {"asset": "{asset}"}
TWO = {"asset": ["{asset}", "{upload}"]}
MONTH = {"start": "2027-01-01", "end": "2027-01-31"}
STARTS = [{"reuse": "{job}"}, {"from": "{asset}", "as": "edit"}, {"preset": "{preset}"}]
OWNER = {"creator"}

STUDIO = {
    "create": [
        get(SIGNED_IN),
        # Finance is in no project, and is told just that.
        *(get(MEMBERS | {"finance"}, start) for start in STARTS),
        post(CREATORS, COMPOSED | PAYING),
    ],
    "compose": [post(CREATORS, COMPOSED)],
    "presets": [get(MEMBERS, HERE)],
    "preset-save": [post(CREATORS, COMPOSED | {"name": "Kites", "shared": "on"})],
    "preset-delete": [post(CREATORS)],
    "new-prices": question(SIGNED_IN),
    "restored-jobs": question(SIGNED_IN),
    "resume": question(SIGNED_IN),
    "refresh": [get(SIGNED_IN)],
    "refresh-unfinished": [get(SIGNED_IN)],
    "refresh-board": [get(MEMBERS, HERE | {"view": "list", "whose": "all"})],
    "refresh-job": [get(MEMBERS)],
    "job": [get(MEMBERS), get(MEMBERS, job_id="{waiting_job}")],
    "job-timeline": [get(MEMBERS)],
    "job-check": [post(MEMBERS)],
    "job-cancel": [post(CREATORS, job_id="{waiting_job}")],
    "job-again": question(CREATORS, PAYING),
    "job-consent": [get(MEMBERS), post(CREATORS, job_id="{waiting_job}")],
    "file": [get(MEMBERS)],
    "preview": [get(MEMBERS)],
    "download": [get(MEMBERS)],
    "file-retry": [post(CREATORS)],
}

LIBRARY = {
    "library": [
        get(SIGNED_IN),
        get(SIGNED_IN, HERE),
        get(SIGNED_IN, {"q": WORK[:-1], "project": "all"}),
        get(SIGNED_IN, {"collection": "{collection}"}),
    ],
    "refresh-library": [get(SIGNED_IN, HERE)],
    "verdict": [post(CREATORS, ONE | {"verdict": "rejected"})],
    "collect": [post(CREATORS, ONE | {"name": "Look A"})],
    "uncollect": [post(CREATORS, ONE)],
    "edit-collection": [get(MEMBERS), post(CREATORS, {"name": "Look B"})],
    "empty-trash": question(MANAGERS, {"as_of": "2027-01-01 00:00"}),
    "trash": [post(CREATORS, ONE)],
    "restore": [post(CREATORS, ONE)],
    "item": [get(MEMBERS), get(MEMBERS, asset_id="{clip}")],
    "refresh-item": [get(MEMBERS)],
    "download-png": [get(MEMBERS)],
    "download-jpeg": [get(MEMBERS)],
    "comment": [post(MEMBERS, {"text": "Warmer"})],
    "comment-delete": [post(CREATORS)],
    "compare": [get(MEMBERS, TWO)],
    "refresh-compare": [get(MEMBERS, TWO)],
    "zip": [get(MEMBERS, HERE), post(MEMBERS, TWO)],
    "upload": [post(CREATORS, HERE | {"file": FILE}), post(CREATORS, {"version_of": "{asset}", "file": FILE})],
    "reference-picker": [get(SIGNED_IN, HERE)],
    "reference-drop": [post(CREATORS, HERE | {"name": "image_urls", "file": FILE})],
    "reference-pick": [post(CREATORS, {"asset": "{clip}", "name": "video_url"})],
}

BATCHES = {
    "batch-new": [get(ANY_CREATOR), get(CREATORS, HERE)],
    "batch-start": [post(CREATORS, HERE | {"pasted": "a kite\na boat"})],
    "batch-draft": question(CREATORS, {"template": "a kite"}),
    "batch-photos": [post(CREATORS, {"draft": "{version}", "file": FILE})],
    "batch-revise": [post(CREATORS)],
    "batch-discard": [get(MEMBERS), post(CREATORS)],
    "batch-confirm": [post(CREATORS, PAYING)],
    "batch-pilot": question(CREATORS, {"reprice": "yes", "rows": "001"}),
    "refresh-draft": [get(SIGNED_IN)],
    "batches": [get(SIGNED_IN)],
    "refresh-batches": [get(SIGNED_IN)],
    "batch": [get(MEMBERS)],
    "refresh-batch": [get(MEMBERS)],
    "pause-batch": [post(CREATORS)],
    "resume-batch": [post(CREATORS)],
    "cancel-batch": [get(MEMBERS), post(CREATORS)],
    "pick-batch": [post(CREATORS)],
    "retry-batch": question(CREATORS, PAYING),
    "redo-batch": question(CREATORS, PAYING),
    "deliver-batch": [get(MEMBERS), get(MEMBERS, {"pattern": "picks"})],
    "batch-take": question(CREATORS, job_id="{cell_job}"),
    "batch-take-upload": [post(CREATORS, {"file": FILE}, job_id="{cell_job}")],
}

EVERY_FILTER = [
    {"project": "all"},
    HERE,
    {"project": "all", "client": "{client}"},
    {"project": "all", "person": "{user}"},
]
MONEY = {
    "spend": [get(SIGNED_IN, query) for query in EVERY_FILTER],
    "spend-jobs": [get(SIGNED_IN, query) for query in EVERY_FILTER],
    "spend-csv": [get(SIGNED_IN, query | {"by": "project"}) for query in EVERY_FILTER],
    "budgets": [get(SIGNED_IN)],
    "add-budget": [
        get(OVERSEERS | ANY_CREATOR),
        post(OVERSEERS, {"subject": "project-{project}", "period": "total", "usd": 900}),
        post(BOOKKEEPERS, {"subject": "site", "period": "total", "usd": 900}),
    ],
    "edit-budget": question(OVERSEERS, {"usd": 900}),
    "move-jobs": [get(MANAGERS, {"job": "{job}"}), post(MANAGERS, {"job": "{job}", "project": 1, "reason": "Slip"})],
    "statements": [get(BOOKKEEPERS), get(BOOKKEEPERS, MONTH | {"client": "{client}"})],
    "issue-statement": [post(BOOKKEEPERS, MONTH | {"client": "{client}", "seal": "stale"})],
    "statement": [get(BOOKKEEPERS)],
    "statement-csv": [get(BOOKKEEPERS)],
    "internal-statement": [get(BOOKKEEPERS)],
    "internal-statement-csv": [get(BOOKKEEPERS)],
    "reconcile": question(BOOKKEEPERS, MONTH),
    "reconciliation": [get(BOOKKEEPERS)],
    "continue-reconciliation": [post(BOOKKEEPERS)],
    "correct-findings": [post(BOOKKEEPERS)],
    "import-findings": [post(BOOKKEEPERS, HERE)],
}

TEAM = {
    "people": [get(ANY_MANAGER)],
    "person": [get(MANAGERS), post(ADMINISTRATORS, {"username": "creator", "first_name": "Designer"})],
    "person-cap": [post(MANAGERS, {"usd": 900, "period": "month"})],
    "person-deactivate": question(ADMINISTRATORS),
    "person-reactivate": [post(ADMINISTRATORS)],
    "person-reset-link": [post(ADMINISTRATORS)],
    "person-two-factor-off": [post(ADMINISTRATORS)],
    "invite": [
        get(ANY_MANAGER),
        post(MANAGERS, {"name": "Editor", "projects": "{project}", "role": 2, "period": "month"}),
    ],
    "invitation-revoke": [post(MANAGERS)],
    "projects": [get(SIGNED_IN)],
    "new-project": question(ADMINISTRATORS, {"name": "Autumn"}),
    "switch-project": [post(MEMBERS, HERE)],
    "project": [get(MEMBERS | BOOKKEEPERS), post(OVERSEERS, {"name": "Autumn", "reference": "PO-2"})],
    "archive-project": [post(MANAGERS)],
    "restore-project": [post(MANAGERS)],
    "set-member": [post(MANAGERS, {"username": "viewer", "role": 2})],
    "remove-member": question(MANAGERS),
    "clients": [get(BOOKKEEPERS)],
    "new-client": question(BOOKKEEPERS, {"name": "Linen Co", "markup_percent": 5}),
    "client": question(BOOKKEEPERS, {"name": "Linen Co", "markup_percent": 5}),
    "audit": [get(OVERSEERS | ANY_MANAGER), get(OVERSEERS | ANY_MANAGER, HERE)],
    "tokens": [get(SIGNED_IN), get(SIGNED_IN, {"everyone": 1})],
    "new-token": question(SIGNED_IN, {"name": "Nightly"}),
    "token-caps": question(ADMINISTRATORS | OWNER, {"day": 5}),
    "revoke-token": question(ADMINISTRATORS | OWNER),
    "inbox": [get(SIGNED_IN)],
    "refresh-inbox": [get(SIGNED_IN)],
    "open-notice": [post(OWNER)],
    "read-notice": [post(OWNER)],
    "read-all": [post(SIGNED_IN, newest_id="{notice}")],
}

SIGNING_IN = {
    "sign-in": question(EVERYONE),
    "account_login": question(EVERYONE),
    "admin-sign-in": question(ADMINISTRATORS),
    "admin-password": question(EVERYONE),
    "sign-out": [post(EVERYONE)],
    "forgot-password": question(EVERYONE),
    "mfa_authenticate": question(EVERYONE),
    "account_reset_password_from_key": question(EVERYONE, uidb36="1", key="wrong"),
    "first-run": question(NOBODY, secret="wrong"),
    # Someone who is signed in is told to sign out first.
    "invitation": [*question(EVERYONE, secret="{invitation_secret}"), get(NOBODY, secret="wrong")],
    "security": [get(SIGNED_IN)],
    "mfa_index": [get(SIGNED_IN)],
    "account_change_password": question(SIGNED_IN),
    "account_reauthenticate": question(SIGNED_IN),
    "mfa_reauthenticate": question(SIGNED_IN),
    "mfa_activate_totp": question(SIGNED_IN),
    # Nobody in the world has two-factor sign-in, and single sign-on is not set up.
    "mfa_deactivate_totp": question(NOBODY),
    "mfa_view_recovery_codes": [get(NOBODY), post(SIGNED_IN)],
    "mfa_generate_recovery_codes": question(SIGNED_IN),
    "sso": [post(NOBODY)],
    "sso-connect": [post(SIGNED_IN)],
    "sso-disconnect": [post(SIGNED_IN)],
    "openid_connect_callback": question(NOBODY),
}

MACHINES = {
    "api:api-root": [get(NOBODY), post(NOBODY)],
    "healthz": [get(EVERYONE)],
    "sume-webhook": [post(NOBODY)],
    "agent-file": [get(NOBODY, signed="{asset}")],
}

PAGES = STUDIO | LIBRARY | BATCHES | STORYBOARDS | REVIEW | MONEY | TEAM | SIGNING_IN | MACHINES
