from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("posts", "0003_draft_receipts"),
    ]

    operations = [
        migrations.CreateModel(
            name="FailedRendering",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("model", models.CharField(max_length=100)),
                ("row_id", models.PositiveBigIntegerField()),
                ("tries", models.PositiveSmallIntegerField()),
                ("next_try_at", models.DateTimeField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("model", "row_id"), name="one_failure_per_text")
                ],
            },
        ),
    ]
