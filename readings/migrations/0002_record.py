import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("groups", "0001_initial"),
        ("readings", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="reading",
            name="duties_version",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.CreateModel(
            name="Completion",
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
                ("done_at", models.DateTimeField()),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="completions",
                        to="groups.member",
                    ),
                ),
                (
                    "reading",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="completions",
                        to="readings.reading",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("reading", "member", "step"), name="completed_once"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="SettledDuty",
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
                ("due", models.DateTimeField()),
                ("is_expected", models.BooleanField()),
                ("is_excused_by_self", models.BooleanField()),
                ("is_excused_by_admin", models.BooleanField()),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="settled_duties",
                        to="groups.member",
                    ),
                ),
                (
                    "reading",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="settled_duties",
                        to="readings.reading",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("reading", "member", "step"), name="settled_once"
                    )
                ],
            },
        ),
    ]
