import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import readings.papers.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("groups", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Turn",
            fields=[
                ("source", models.CharField(max_length=20, primary_key=True, serialize=False)),
                ("free_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Paper",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(blank=True, max_length=500, verbose_name="title")),
                (
                    "title_key",
                    readings.papers.models.TitleKeyField(
                        blank=True, editable=False, max_length=500
                    ),
                ),
                ("authors", models.JSONField(blank=True, default=list, verbose_name="authors")),
                ("has_more_authors", models.BooleanField(default=False)),
                ("venue", models.CharField(blank=True, max_length=300, verbose_name="venue")),
                (
                    "year",
                    models.PositiveSmallIntegerField(blank=True, null=True, verbose_name="year"),
                ),
                (
                    "abstract",
                    models.TextField(blank=True, max_length=10000, verbose_name="abstract"),
                ),
                ("url", models.URLField(blank=True, max_length=2000, verbose_name="link")),
                ("pdf_url", models.URLField(blank=True, max_length=2000, verbose_name="PDF link")),
                ("doi", models.CharField(blank=True, max_length=300, verbose_name="DOI")),
                ("arxiv_id", models.CharField(blank=True, max_length=40, verbose_name="arXiv id")),
                ("pdf", models.FileField(blank=True, upload_to=readings.papers.models.pdf_path)),
                ("other_versions", models.JSONField(blank=True, default=list)),
                ("differs_from", models.JSONField(blank=True, default=list)),
                ("corrected", models.JSONField(blank=True, default=list)),
                ("look_up_at", models.DateTimeField(blank=True, null=True)),
                ("failed_look_ups", models.PositiveSmallIntegerField(default=0)),
                ("version", models.PositiveIntegerField(default=1)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "group",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="papers",
                        to="groups.group",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Alias",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=520)),
                (
                    "group",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="groups.group",
                    ),
                ),
                (
                    "paper",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="aliases",
                        to="papers.paper",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="paper",
            index=models.Index(fields=["group", "title_key"], name="paper_by_title"),
        ),
        migrations.AddIndex(
            model_name="paper",
            index=models.Index(
                condition=models.Q(("look_up_at__isnull", False)),
                fields=["look_up_at"],
                name="paper_due",
            ),
        ),
        migrations.AddConstraint(
            model_name="alias",
            constraint=models.UniqueConstraint(fields=("key", "group"), name="alias_once"),
        ),
    ]
