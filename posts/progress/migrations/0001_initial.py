import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("groups", "0001_initial"),
        ("posts", "0001_initial"),
        ("readings", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Circulated",
            fields=[
                (
                    "post",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="circulated",
                        serialize=False,
                        to="posts.post",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Round",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "occasion",
                    models.CharField(
                        choices=[
                            ("claim", "Claim"),
                            ("commentary", "Commentary"),
                            ("reflection", "Reflection"),
                            ("no_leader", "No Leader"),
                            ("no_paper", "No Paper"),
                            ("no_summary", "No Summary"),
                            ("meeting_day", "Meeting Day"),
                            ("nudge", "Nudge"),
                        ],
                        max_length=11,
                    ),
                ),
                ("moment", models.DateTimeField()),
                (
                    "leader",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="groups.member",
                    ),
                ),
                (
                    "reading",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rounds",
                        to="readings.reading",
                    ),
                ),
            ],
        ),
    ]
