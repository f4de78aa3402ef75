import uuid

import django.db.models.deletion
import django.db.models.functions.comparison
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="CatalogueModel",
            fields=[
                ("id", models.CharField(max_length=200, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=200)),
                (
                    "router",
                    models.CharField(
                        blank=True, help_text="Image or video; empty if neither serves it.", max_length=10
                    ),
                ),
                ("row", models.JSONField()),
                ("listed", models.BooleanField(default=True, verbose_name="listed by Sume")),
                ("enabled", models.BooleanField(default=True, help_text="Switch off to stop offering this model.")),
                ("pinned", models.BooleanField(default=False, help_text="One of the team's defaults.")),
            ],
            options={
                "verbose_name": "model",
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Lease",
            fields=[
                (
                    "queue",
                    models.CharField(
                        choices=[("jobs", "Jobs"), ("files", "Files")], max_length=10, primary_key=True, serialize=False
                    ),
                ),
                ("holder", models.UUIDField(null=True)),
                ("expires_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "summoned_at",
                    models.DateTimeField(help_text="When a slice that has yet to start was enqueued.", null=True),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LostJob",
            fields=[
                ("uuid", models.UUIDField(primary_key=True, serialize=False)),
                ("sume_job_id", models.CharField(max_length=200, verbose_name="Sume job id")),
            ],
        ),
        migrations.CreateModel(
            name="Quote",
            fields=[
                ("fingerprint", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("micros", models.PositiveBigIntegerField()),
                ("quoted_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("name", models.CharField(max_length=200)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "paused_at",
                    models.DateTimeField(
                        blank=True, help_text="While set, none of its waiting jobs is sent.", null=True
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="batches", to="accounts.project"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="batches", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "batches",
            },
        ),
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("queue", models.CharField(choices=[("jobs", "Jobs"), ("files", "Files")], max_length=10)),
                ("name", models.CharField(max_length=200)),
                ("beat_at", models.DateTimeField()),
            ],
            options={
                "verbose_name": "worker cluster",
                "constraints": [models.UniqueConstraint(fields=("queue", "name"), name="one_heartbeat_per_cluster")],
            },
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("kind", models.CharField(choices=[("image", "Image"), ("video", "Video")], max_length=10)),
                ("input", models.JSONField()),
                ("prompt", models.TextField(blank=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("submitting", "Submitting"),
                            ("queued", "Queued"),
                            ("processing", "Processing"),
                            ("held", "Held"),
                            ("completed", "Completed"),
                            ("failed", "Failed"),
                            ("canceled", "Canceled"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("error_code", models.CharField(blank=True, max_length=100)),
                ("error_message", models.TextField(blank=True)),
                (
                    "delay_code",
                    models.CharField(
                        blank=True, help_text="Why the last call to Sume did not succeed.", max_length=100
                    ),
                ),
                ("is_slow", models.BooleanField(default=False)),
                (
                    "version",
                    models.PositiveIntegerField(default=1, help_text="Rises with each change that a page shows."),
                ),
                ("quote_micros", models.PositiveBigIntegerField(blank=True, null=True)),
                (
                    "price_key",
                    models.CharField(blank=True, help_text="The same for jobs that must cost the same.", max_length=64),
                ),
                ("quoted_at", models.DateTimeField(blank=True, null=True)),
                (
                    "risen_micros",
                    models.PositiveBigIntegerField(
                        blank=True, help_text="A higher price, awaiting consent.", null=True
                    ),
                ),
                ("reserved_micros", models.PositiveBigIntegerField(default=0)),
                ("cost_micros", models.PositiveBigIntegerField(blank=True, null=True)),
                ("cost_is_estimate", models.BooleanField(default=False, help_text="Sume never confirmed this amount.")),
                ("turn", models.PositiveBigIntegerField(default=0, help_text="Waiting jobs are sent in this order.")),
                ("body", models.BinaryField(help_text="The exact bytes of every send.", null=True)),
                ("key_counter", models.PositiveSmallIntegerField(default=1)),
                ("key_is_spent", models.BooleanField(default=False)),
                ("sends", models.PositiveIntegerField(default=0)),
                (
                    "sent_as",
                    models.CharField(
                        blank=True, help_text="Identifies the API key and host of the send.", max_length=16
                    ),
                ),
                ("send_after", models.DateTimeField(blank=True, null=True)),
                (
                    "send_over_at",
                    models.DateTimeField(blank=True, help_text="When the last send ended, or must have.", null=True),
                ),
                (
                    "unsettled_since",
                    models.DateTimeField(blank=True, help_text="The first send with no known outcome.", null=True),
                ),
                (
                    "may_resend",
                    models.BooleanField(default=False, help_text="A look-up after the last send found nothing."),
                ),
                ("cancel_requested_at", models.DateTimeField(blank=True, null=True)),
                (
                    "sume_job_id",
                    models.CharField(blank=True, max_length=200, null=True, unique=True, verbose_name="Sume job id"),
                ),
                ("poll_hint", models.FloatField(blank=True, null=True)),
                ("failed_reads", models.PositiveIntegerField(default=0)),
                ("outputs_known", models.BooleanField(default=False)),
                ("due_at", models.DateTimeField(blank=True, help_text="The next read or look-up.", null=True)),
                ("asked_at", models.DateTimeField(blank=True, help_text="The last Check status.", null=True)),
                ("checked_at", models.DateTimeField(blank=True, null=True)),
                ("created_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("accepted_at", models.DateTimeField(blank=True, null=True)),
                ("ended_at", models.DateTimeField(blank=True, null=True)),
                (
                    "batch",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="jobs",
                        to="jobs.batch",
                    ),
                ),
                (
                    "model",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="jobs",
                        to="jobs.cataloguemodel",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="jobs",
                        to="accounts.project",
                    ),
                ),
                (
                    "token",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="jobs",
                        to="accounts.token",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="jobs",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Asset",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                (
                    "role",
                    models.CharField(
                        choices=[("output", "Output"), ("poster", "Poster"), ("upload", "Upload")],
                        default="output",
                        max_length=10,
                    ),
                ),
                ("position", models.PositiveSmallIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("name", models.CharField(blank=True, help_text="An upload's own file name.", max_length=255)),
                (
                    "verdict",
                    models.CharField(
                        blank=True, choices=[("picked", "Picked"), ("rejected", "Rejected")], max_length=10
                    ),
                ),
                ("trashed_at", models.DateTimeField(blank=True, null=True)),
                (
                    "purged_at",
                    models.DateTimeField(
                        blank=True, help_text="Its files are gone; the row keeps the history.", null=True
                    ),
                ),
                ("artifact_id", models.CharField(blank=True, max_length=200)),
                ("source_url", models.TextField(blank=True)),
                ("content_type", models.CharField(max_length=100)),
                ("size", models.PositiveBigIntegerField(blank=True, null=True)),
                ("sha256", models.CharField(blank=True, max_length=64)),
                ("file", models.FileField(blank=True, max_length=200, upload_to="")),
                ("thumbnail", models.FileField(blank=True, max_length=200, upload_to="")),
                ("width", models.PositiveIntegerField(blank=True, null=True)),
                ("height", models.PositiveIntegerField(blank=True, null=True)),
                ("seconds", models.FloatField(blank=True, null=True)),
                ("copy_due_at", models.DateTimeField(blank=True, null=True)),
                ("copy_failures", models.PositiveIntegerField(default=0)),
                ("copy_error", models.TextField(blank=True)),
                ("awaits_space", models.BooleanField(default=False)),
                (
                    "mismatch_sha256",
                    models.CharField(blank=True, help_text="Of the last download that mismatched.", max_length=64),
                ),
                ("mismatches", models.PositiveSmallIntegerField(default=0)),
                (
                    "flagged",
                    models.BooleanField(default=False, help_text="Kept although it does not match what Sume stated."),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="assets",
                        to="accounts.project",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="assets",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "version_of",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="versions",
                        to="jobs.asset",
                    ),
                ),
                (
                    "model",
                    models.ForeignKey(
                        db_index=False,
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="jobs.cataloguemodel",
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="assets",
                        to="jobs.job",
                    ),
                ),
            ],
            options={
                "verbose_name": "file",
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="JobEvent",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("submitting", "Submitting"),
                            ("queued", "Queued"),
                            ("processing", "Processing"),
                            ("held", "Held"),
                            ("completed", "Completed"),
                            ("failed", "Failed"),
                            ("canceled", "Canceled"),
                        ],
                        max_length=10,
                    ),
                ),
                ("message", models.TextField()),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="events", to="jobs.job"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "event",
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="LedgerEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("reservation", "Reservation"),
                            ("release", "Release"),
                            ("charge", "Charge"),
                            ("correction", "Correction"),
                        ],
                        max_length=12,
                    ),
                ),
                ("micros", models.BigIntegerField()),
                (
                    "day",
                    models.DateField(
                        help_text="When the job was ordered, in the site's time zone. Budgets and reports use this."
                    ),
                ),
                (
                    "at",
                    models.DateTimeField(default=django.utils.timezone.now, help_text="When this entry was written."),
                ),
                ("reason", models.TextField(blank=True)),
                (
                    "by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="entries", to="jobs.job"
                    ),
                ),
                (
                    "model",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="jobs.cataloguemodel",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="entries", to="accounts.project"
                    ),
                ),
                (
                    "token",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="accounts.token",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "ledger",
            },
        ),
        migrations.CreateModel(
            name="Reference",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "asset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="uses", to="jobs.asset"
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="references", to="jobs.job"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=255)),
                ("fingerprint", models.CharField(max_length=64)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "is_reported",
                    models.BooleanField(
                        default=False, help_text="Its batch's work has ended, and its person was told."
                    ),
                ),
                (
                    "batch",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="submissions",
                        to="jobs.batch",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="submissions", to="accounts.project"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="submissions",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="job",
            name="submission",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="jobs", to="jobs.submission"
            ),
        ),
        migrations.CreateModel(
            name="Workspace",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("paused_at", models.DateTimeField(blank=True, null=True)),
                ("pause_code", models.CharField(blank=True, max_length=100)),
                ("send_after", models.DateTimeField(blank=True, null=True)),
                ("send_delay_code", models.CharField(blank=True, max_length=100)),
                ("read_after", models.DateTimeField(blank=True, null=True)),
                ("sweep_after", models.DateTimeField(blank=True, null=True)),
                ("hosted_wait_after", models.DateTimeField(blank=True, null=True)),
                ("hosted_wait_refusal", models.TextField(blank=True)),
                ("running_limit", models.PositiveIntegerField(default=2)),
                ("accepted_limit", models.PositiveIntegerField(default=12)),
                ("submit_seconds", models.FloatField(default=3)),
                ("render_seconds", models.FloatField(default=5)),
                ("balance_micros", models.BigIntegerField(blank=True, null=True)),
                ("month_usage_micros", models.BigIntegerField(blank=True, null=True)),
                ("balance_read_at", models.DateTimeField(blank=True, null=True)),
                ("balance_is_low", models.BooleanField(default=False)),
                ("catalogue_read_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "verbose_name": "Sume account",
                "verbose_name_plural": "Sume account",
                "constraints": [models.CheckConstraint(condition=models.Q(("pk", 1)), name="one_workspace")],
            },
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "asset",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="upload",
                        serialize=False,
                        to="jobs.asset",
                    ),
                ),
                ("url", models.TextField(blank=True)),
                ("sent_as", models.CharField(blank=True, max_length=16)),
                ("uploaded_at", models.DateTimeField(blank=True, null=True)),
                ("due_at", models.DateTimeField(blank=True, null=True)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
            ],
            options={
                "indexes": [
                    models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="upload_due")
                ],
            },
        ),
        migrations.CreateModel(
            name="Budget",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "period",
                    models.CharField(
                        choices=[("day", "per day"), ("month", "per month"), ("total", "in total")],
                        default="month",
                        max_length=5,
                    ),
                ),
                ("micros", models.PositiveBigIntegerField()),
                (
                    "project",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="budgets",
                        to="accounts.project",
                    ),
                ),
                (
                    "token",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="budgets",
                        to="accounts.token",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="budgets",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="person",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("project", None), ("user", None)),
                            models.Q(("project", None), ("token", None)),
                            models.Q(("token", None), ("user", None)),
                            _connector="OR",
                        ),
                        name="budget_has_one_subject",
                        violation_error_message="A budget is for a project, a person or a token, not for several.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("period", "day"), ("token", None), _negated=True),
                        name="daily_budgets_are_for_tokens",
                        violation_error_message="Only a token can have a daily budget.",
                    ),
                    models.UniqueConstraint(
                        django.db.models.functions.comparison.Coalesce(
                            "project", 0, output_field=models.BigIntegerField()
                        ),
                        django.db.models.functions.comparison.Coalesce(
                            "user", 0, output_field=models.BigIntegerField()
                        ),
                        django.db.models.functions.comparison.Coalesce(
                            "token", 0, output_field=models.BigIntegerField()
                        ),
                        models.F("period"),
                        name="one_budget_per_period",
                        violation_error_message="There is already such a budget.",
                    ),
                ],
            },
        ),
        migrations.AddIndex(
            model_name="asset",
            index=models.Index(
                condition=models.Q(("copy_due_at__isnull", False)), fields=["copy_due_at"], name="asset_due"
            ),
        ),
        migrations.AddIndex(
            model_name="asset",
            index=models.Index(
                condition=models.Q(("role", "upload")), fields=["project", "sha256"], name="asset_upload_twin"
            ),
        ),
        migrations.AddIndex(
            model_name="asset",
            index=models.Index(
                fields=["project", "id", "user", "created_at", "content_type", "role", "trashed_at"],
                name="asset_library",
            ),
        ),
        migrations.AddIndex(
            model_name="asset",
            index=models.Index(fields=["user", "project", "id"], name="asset_by_person"),
        ),
        migrations.AddIndex(
            model_name="asset",
            index=models.Index(fields=["model", "project", "id"], name="asset_by_model"),
        ),
        migrations.AddIndex(
            model_name="asset",
            index=models.Index(condition=models.Q(("flagged", True)), fields=["project", "id"], name="asset_flagged"),
        ),
        migrations.AddIndex(
            model_name="asset",
            index=models.Index(
                condition=models.Q(("purged_at", None), ("trashed_at__isnull", False)),
                fields=["project", "id"],
                name="asset_trashed",
            ),
        ),
        migrations.AddIndex(
            model_name="asset",
            index=models.Index(
                condition=models.Q(("purged_at__isnull", False)), fields=["project", "id"], name="asset_purged"
            ),
        ),
        migrations.AddIndex(
            model_name="asset",
            index=models.Index(condition=models.Q(("role", "upload")), fields=["project", "id"], name="asset_uploaded"),
        ),
        migrations.AddIndex(
            model_name="asset",
            index=models.Index(
                condition=models.Q(("verdict", "picked"), ("verdict", "rejected"), _connector="OR"),
                fields=["project", "verdict", "id"],
                name="asset_verdicts",
            ),
        ),
        migrations.AddIndex(
            model_name="asset",
            index=models.Index(
                condition=models.Q(("verdict", "picked")), fields=["job", "verdict"], name="asset_picks"
            ),
        ),
        migrations.AddConstraint(
            model_name="asset",
            constraint=models.UniqueConstraint(fields=("job", "artifact_id"), name="one_asset_per_artifact"),
        ),
        migrations.AddConstraint(
            model_name="asset",
            constraint=models.CheckConstraint(
                condition=models.Q(("copy_due_at", None), ("file", ""), ("purged_at", None), _negated=True),
                name="copied_or_due",
            ),
        ),
        migrations.AddConstraint(
            model_name="asset",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("job", None), ("role", "upload")),
                    models.Q(models.Q(("role", "upload"), _negated=True), ("job__isnull", False)),
                    _connector="OR",
                ),
                name="made_or_uploaded",
            ),
        ),
        migrations.AddIndex(
            model_name="ledgerentry",
            index=models.Index(condition=models.Q(("kind", "correction")), fields=["id"], name="ledger_corrections"),
        ),
        migrations.AddIndex(
            model_name="ledgerentry",
            index=models.Index(fields=["day", "project", "user", "model", "kind", "micros"], name="ledger_by_day"),
        ),
        migrations.AddIndex(
            model_name="ledgerentry",
            index=models.Index(fields=["project", "day", "user", "model", "kind", "micros"], name="ledger_by_project"),
        ),
        migrations.AddIndex(
            model_name="ledgerentry",
            index=models.Index(fields=["user", "day", "micros"], name="ledger_by_user"),
        ),
        migrations.AddIndex(
            model_name="ledgerentry",
            index=models.Index(fields=["token", "day", "micros"], name="ledger_by_token"),
        ),
        migrations.AddConstraint(
            model_name="reference",
            constraint=models.UniqueConstraint(fields=("job", "asset"), name="one_reference_per_file"),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                condition=models.Q(("batch__isnull", False), ("is_reported", False)),
                fields=["batch"],
                name="submission_unreported",
            ),
        ),
        migrations.AddConstraint(
            model_name="submission",
            constraint=models.UniqueConstraint(fields=("user", "key"), name="one_submission_per_key"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["status", "turn"], name="job_turns"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["status", "batch", "turn"], name="job_turns_by_batch"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="job_due"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(condition=models.Q(("batch", None)), fields=["project", "submission"], name="job_board"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("batch", None)), fields=["project", "user", "submission"], name="job_own_board"
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["project", "id", "kind", "created_at"], name="job_by_project"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["status", "id", "project"], name="job_by_status"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["user", "project", "id"], name="job_by_person"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["model", "project", "id"], name="job_by_model"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("batch__isnull", False)),
                fields=["batch", "project", "id", "status", "cost_micros", "reserved_micros"],
                name="job_by_batch",
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(condition=models.Q(("cost_is_estimate", True)), fields=["id"], name="job_unconfirmed"),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("ended_at__isnull", False), ("status__in", ("completed", "failed", "canceled"))),
                    models.Q(
                        ("ended_at", None), ("status__in", ("waiting", "submitting", "held", "queued", "processing"))
                    ),
                    _connector="OR",
                ),
                name="ended_when_terminal",
            ),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("cost_micros", None), ("status__in", ("completed", "failed", "canceled")), _connector="OR"
                ),
                name="cost_only_at_the_end",
            ),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(
                        ("status__in", ("queued", "processing", "completed", "failed", "canceled")),
                        ("sume_job_id__isnull", False),
                    ),
                    models.Q(
                        ("sume_job_id", None),
                        models.Q(("status__in", ("queued", "processing", "completed")), _negated=True),
                    ),
                    _connector="OR",
                ),
                name="sume_id_when_sume_has_it",
            ),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("status", "submitting"), _negated=True),
                    models.Q(("body__isnull", False), ("unsettled_since__isnull", False)),
                    _connector="OR",
                ),
                name="body_stored_before_sending",
            ),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.CheckConstraint(
                condition=models.Q(("unsettled_since", None), ("status__in", ("submitting", "held")), _connector="OR"),
                name="unsettled_only_while_submitting_or_held",
            ),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("due_at__isnull", False),
                    ("cost_micros__isnull", False),
                    models.Q(("status__in", ("waiting", "held")), ("unsettled_since", None)),
                    _connector="OR",
                ),
                name="paid_work_is_never_forgotten",
            ),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.CheckConstraint(
                condition=models.Q(("error_code", ""), ("status__in", ("held", "failed")), _negated=True),
                name="trouble_has_a_reason",
            ),
        ),
    ]
