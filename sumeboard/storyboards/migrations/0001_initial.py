import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("jobs", "0001_initial"),
        ("sheets", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Storyboard",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("name", models.CharField(max_length=150)),
                (
                    "ratio",
                    models.CharField(
                        choices=[
                            ("16:9", "16:9"),
                            ("9:16", "9:16"),
                            ("1:1", "1:1"),
                            ("4:5", "4:5"),
                            ("4:3", "4:3"),
                            ("3:4", "3:4"),
                            ("3:2", "3:2"),
                            ("2:3", "2:3"),
                            ("21:9", "21:9"),
                        ],
                        default="16:9",
                        max_length=5,
                    ),
                ),
                ("style", models.TextField(blank=True, help_text="Added to every scene’s prompt.", max_length=4000)),
                (
                    "references",
                    models.JSONField(
                        blank=True, default=list, help_text="The handles of images that every still is given."
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "batch",
                    models.OneToOneField(
                        blank=True,
                        help_text="Holds all of its jobs.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="storyboard",
                        to="jobs.batch",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="storyboards", to="accounts.project"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="storyboards",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Scene",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("number", models.PositiveSmallIntegerField()),
                ("caption", models.CharField(blank=True, help_text="The client sees this.", max_length=300)),
                ("prompt", models.TextField(help_text="What the still shows.", max_length=4000)),
                (
                    "motion",
                    models.TextField(
                        blank=True,
                        help_text="What moves. If empty, the prompt is used.",
                        max_length=4000,
                        verbose_name="motion prompt",
                    ),
                ),
                ("seconds", models.PositiveSmallIntegerField(default=5)),
                (
                    "board",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="scenes", to="storyboards.storyboard"
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Choice",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(choices=[("still", "Still"), ("clip", "Clip")], max_length=5)),
                (
                    "after",
                    models.PositiveBigIntegerField(help_text="The scene's latest job of this kind at the time, or 0."),
                ),
                (
                    "asset",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="jobs.asset"),
                ),
                (
                    "scene",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="choices", to="storyboards.scene"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("scene", "kind"), name="one_choice_a_kind")],
            },
        ),
        migrations.CreateModel(
            name="Take",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(choices=[("still", "Still"), ("clip", "Clip")], max_length=5)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "first_frame",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="jobs.asset",
                    ),
                ),
                (
                    "item",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="sheets.item",
                    ),
                ),
                (
                    "scene",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="takes", to="storyboards.scene"
                    ),
                ),
                (
                    "upload",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="jobs.asset",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("item", None), ("kind", "still"), ("upload__isnull", False)),
                            models.Q(("item__isnull", False), ("upload", None)),
                            _connector="OR",
                        ),
                        name="take_is_made_or_uploaded",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("first_frame", None), ("kind", "still")),
                            models.Q(("first_frame__isnull", False), ("kind", "clip")),
                            _connector="OR",
                        ),
                        name="clips_have_a_first_frame",
                    ),
                    models.UniqueConstraint(fields=("scene", "upload"), name="each_upload_once_a_scene"),
                ],
            },
        ),
    ]
