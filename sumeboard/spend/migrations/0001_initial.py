import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("jobs", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Reconciliation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("start", models.DateField()),
                ("end", models.DateField()),
                ("began_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "stage",
                    models.CharField(
                        choices=[("listing", "Listing"), ("finishing", "Finishing"), ("done", "Done")],
                        default="listing",
                        max_length=10,
                    ),
                ),
                ("cursor", models.TextField(blank=True)),
                ("jobs_read", models.PositiveIntegerField(default=0)),
                ("trouble", models.TextField(blank=True, help_text="Why the list could not be read further.")),
            ],
        ),
        migrations.CreateModel(
            name="Statement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("client_name", models.CharField(max_length=100, verbose_name="addressed to")),
                ("number", models.PositiveIntegerField(help_text="Each client's statements count from 1.")),
                ("start", models.DateField()),
                ("end", models.DateField()),
                ("markup_percent", models.DecimalField(decimal_places=2, max_digits=6, verbose_name="markup (%)")),
                ("cost_micros", models.BigIntegerField()),
                ("billed_micros", models.BigIntegerField()),
                (
                    "seal",
                    models.CharField(help_text="A digest of what its preview showed.", max_length=64, unique=True),
                ),
                ("issued_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("issued_by", models.TextField()),
                (
                    "client",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="statements",
                        to="accounts.client",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="BilledEntry",
            fields=[
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="billed",
                        serialize=False,
                        to="jobs.ledgerentry",
                    ),
                ),
                ("markup_percent", models.DecimalField(decimal_places=2, max_digits=6)),
                (
                    "statement",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="entries", to="spend.statement"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="StatementLine",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "part",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (1, "Work in this period"),
                            (2, "Earlier work, not billed before"),
                            (3, "Corrections to earlier statements"),
                        ]
                    ),
                ),
                ("project_name", models.CharField(max_length=100, verbose_name="project")),
                ("reference", models.CharField(blank=True, max_length=100)),
                ("cost_micros", models.BigIntegerField()),
                ("billed_micros", models.BigIntegerField(help_text="Whole cents.")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="accounts.project"
                    ),
                ),
                (
                    "statement",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="lines", to="spend.statement"
                    ),
                ),
            ],
            options={
                "verbose_name": "line",
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Finding",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("different", "Different amount"),
                            ("only-at-sume", "Only at Sume"),
                            ("only-here", "Only here"),
                            ("open", "Not final yet"),
                            ("matched", "Matched"),
                        ],
                        max_length=12,
                    ),
                ),
                ("made_at", models.DateTimeField(null=True)),
                ("our_micros", models.BigIntegerField(null=True)),
                ("sume_job_id", models.CharField(max_length=200, null=True)),
                ("sume_micros", models.BigIntegerField(help_text="Empty until Sume's amount is final.", null=True)),
                (
                    "listed",
                    models.JSONField(default=dict, help_text="What an import needs of a job that only Sume has."),
                ),
                ("remark", models.TextField(blank=True)),
                ("outcome", models.TextField(blank=True, help_text="What was done about it.")),
                (
                    "job",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="findings",
                        to="jobs.job",
                    ),
                ),
                (
                    "reconciliation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="findings",
                        to="spend.reconciliation",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["reconciliation", "kind", "id"], name="finding_by_kind"),
                    models.Index(fields=["job", "reconciliation"], name="finding_by_job"),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("reconciliation", "sume_job_id"), name="each_sume_job_once")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="statement",
            constraint=models.UniqueConstraint(fields=("client", "number"), name="one_statement_per_number"),
        ),
    ]
