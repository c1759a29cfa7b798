import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("groups", "0001_initial"),
        ("papers", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Reading",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "claim_mode",
                    models.CharField(
                        choices=[
                            ("off", "Off"),
                            ("optional", "Optional"),
                            ("expected", "Expected"),
                        ],
                        default="expected",
                        max_length=8,
                        verbose_name="claim",
                    ),
                ),
                (
                    "commentary_mode",
                    models.CharField(
                        choices=[
                            ("off", "Off"),
                            ("optional", "Optional"),
                            ("expected", "Expected"),
                        ],
                        default="expected",
                        max_length=8,
                        verbose_name="commentary",
                    ),
                ),
                (
                    "reflection_mode",
                    models.CharField(
                        choices=[
                            ("off", "Off"),
                            ("optional", "Optional"),
                            ("expected", "Expected"),
                        ],
                        default="optional",
                        max_length=8,
                        verbose_name="reflection",
                    ),
                ),
                (
                    "audience",
                    models.CharField(
                        choices=[("group", "Group"), ("public", "Public")],
                        default="group",
                        max_length=6,
                    ),
                ),
                ("text", models.TextField(blank=True)),
                ("html", models.TextField(blank=True)),
                ("renderer_version", models.PositiveSmallIntegerField(default=0)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("planned", "Planned"),
                            ("announced", "Announced"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="planned",
                        max_length=9,
                    ),
                ),
                (
                    "format",
                    models.CharField(
                        choices=[
                            ("paper", "Paper"),
                            ("lecture", "Lecture"),
                            ("talk", "Guest talk"),
                        ],
                        default="paper",
                        max_length=7,
                        verbose_name="kind of meeting",
                    ),
                ),
                ("title", models.CharField(blank=True, max_length=300, verbose_name="title")),
                ("speaker", models.CharField(blank=True, max_length=150, verbose_name="speaker")),
                (
                    "abstract",
                    models.TextField(blank=True, max_length=10000, verbose_name="abstract"),
                ),
                (
                    "bio",
                    models.TextField(blank=True, max_length=5000, verbose_name="about the speaker"),
                ),
                ("needs_leader", models.BooleanField(default=True)),
                ("meets_at", models.DateTimeField(db_index=True, verbose_name="date and time")),
                ("place", models.CharField(blank=True, max_length=200, verbose_name="place")),
                (
                    "call_url",
                    models.URLField(blank=True, max_length=2000, verbose_name="video-call link"),
                ),
                ("claim_due", models.DateTimeField(db_index=True, verbose_name="claims due")),
                (
                    "commentary_due",
                    models.DateTimeField(db_index=True, verbose_name="commentary due"),
                ),
                (
                    "reflection_due",
                    models.DateTimeField(db_index=True, verbose_name="reflections due"),
                ),
                ("announce_at", models.DateTimeField(blank=True, null=True)),
                ("announcement_owed", models.BooleanField(default=False)),
                ("notices", models.PositiveIntegerField(default=0)),
                ("announced_at", models.DateTimeField(blank=True, null=True)),
                (
                    "cancel_reason",
                    models.CharField(blank=True, max_length=200, verbose_name="reason"),
                ),
                ("form_key", models.UUIDField(blank=True, null=True)),
                ("uid", models.UUIDField(default=uuid.uuid4)),
                ("sequence", models.PositiveIntegerField(default=0)),
                (
                    "group",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="%(class)ss",
                        to="groups.group",
                    ),
                ),
                (
                    "leader",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="leads",
                        to="groups.member",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FocusPaper",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveSmallIntegerField(default=0)),
                (
                    "paper",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="focus",
                        to="papers.paper",
                    ),
                ),
                (
                    "reading",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="focus",
                        to="readings.reading",
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
            },
        ),
        migrations.CreateModel(
            name="Extension",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "step",
                    models.CharField(
                        choices=[
                            ("claim", "Claim"),
                            ("commentary", "Commentary"),
                            ("reflection", "Reflection"),
                        ],
                        max_length=10,
                    ),
                ),
                ("due", models.DateTimeField(db_index=True)),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="extensions",
                        to="groups.member",
                    ),
                ),
                (
                    "reading",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="extensions",
                        to="readings.reading",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Claim",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "audience",
                    models.CharField(
                        choices=[("group", "Group"), ("public", "Public")],
                        default="group",
                        max_length=6,
                    ),
                ),
                ("text", models.TextField(blank=True)),
                ("html", models.TextField(blank=True)),
                ("renderer_version", models.PositiveSmallIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "group",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="%(class)ss",
                        to="groups.group",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="claims",
                        to="groups.member",
                    ),
                ),
                (
                    "paper",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="claims",
                        to="papers.paper",
                    ),
                ),
                (
                    "reading",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="claims",
                        to="readings.reading",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Absence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("first_day", models.DateField(blank=True, null=True, verbose_name="first day")),
                ("last_day", models.DateField(blank=True, null=True, verbose_name="last day")),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="absences",
                        to="groups.member",
                    ),
                ),
                (
                    "reading",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="absences",
                        to="readings.reading",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SwapOffer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("with_papers", models.BooleanField(default=True)),
                (
                    "offered",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="swap_offer",
                        to="readings.reading",
                    ),
                ),
                (
                    "wanted",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="swap_requests",
                        to="readings.reading",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="reading",
            index=models.Index(fields=["group", "meets_at"], name="reading_by_date"),
        ),
        migrations.AddIndex(
            model_name="reading",
            index=models.Index(fields=["announce_at"], name="reading_to_announce"),
        ),
        migrations.AddIndex(
            model_name="reading",
            index=models.Index(
                condition=models.Q(("announcement_owed", True)),
                fields=["meets_at"],
                name="reading_to_mail",
            ),
        ),
        migrations.AddConstraint(
            model_name="focuspaper",
            constraint=models.UniqueConstraint(fields=("reading", "paper"), name="focus_once"),
        ),
        migrations.AddConstraint(
            model_name="extension",
            constraint=models.UniqueConstraint(
                fields=("reading", "member", "step"), name="extended_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="claim",
            constraint=models.UniqueConstraint(
                fields=("reading", "member", "paper"), name="claim_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="absence",
            constraint=models.UniqueConstraint(fields=("member", "reading"), name="absent_once"),
        ),
        migrations.AddConstraint(
            model_name="absence",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("first_day", None), ("last_day", None), ("reading__isnull", False)),
                    models.Q(
                        ("first_day__isnull", False),
                        ("first_day__lte", models.F("last_day")),
                        ("last_day__isnull", False),
                        ("reading", None),
                    ),
                    _connector="OR",
                ),
                name="absent_for_a_reading_or_a_span",
            ),
        ),
    ]
