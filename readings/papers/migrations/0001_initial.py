import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("groups", "0001_initial"),
    ]

    operations = [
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
                ("authors", models.JSONField(blank=True, default=list, verbose_name="authors")),
                ("venue", models.CharField(blank=True, max_length=300, verbose_name="venue")),
                (
                    "year",
                    models.PositiveSmallIntegerField(blank=True, null=True, verbose_name="year"),
                ),
                ("abstract", models.TextField(blank=True, verbose_name="abstract")),
                ("url", models.URLField(blank=True, max_length=2000, verbose_name="link")),
                ("pdf_url", models.URLField(blank=True, max_length=2000, verbose_name="PDF link")),
                ("doi", models.CharField(blank=True, max_length=300, verbose_name="DOI")),
                ("arxiv_id", models.CharField(blank=True, max_length=40, verbose_name="arXiv id")),
                ("look_up_at", models.DateTimeField(blank=True, null=True)),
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
    ]
