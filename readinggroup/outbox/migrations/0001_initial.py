import uuid

from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Bounce",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("address", models.CharField(max_length=254, unique=True)),
                ("reason", models.CharField(max_length=300)),
                ("refused_at", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=400, unique=True)),
                (
                    "channel",
                    models.CharField(
                        choices=[("mail", "Mail"), ("chat", "Chat")], default="mail", max_length=4
                    ),
                ),
                ("to", models.CharField(max_length=254)),
                ("composer", models.CharField(max_length=200)),
                ("arguments", models.JSONField(default=dict)),
                ("uid", models.UUIDField(default=uuid.uuid4)),
                ("is_bulk", models.BooleanField(default=False)),
                ("send_at", models.DateTimeField()),
                ("expires_at", models.DateTimeField()),
                ("next_try_at", models.DateTimeField()),
                ("tries", models.PositiveIntegerField(default=0)),
                ("put_off", models.BooleanField(default=False)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("sending", "Being sent"),
                            ("sent", "Sent"),
                            ("declined", "No longer needed"),
                            ("expired", "Too late to send"),
                            ("failed", "Refused"),
                            ("not_sent", "Not sent: no mail server"),
                        ],
                        default="waiting",
                        max_length=8,
                    ),
                ),
                ("error", models.CharField(blank=True, max_length=300)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("status", "waiting")),
                        fields=["is_bulk", "next_try_at"],
                        name="message_queue",
                    ),
                    models.Index(
                        condition=models.Q(("status", "sending")),
                        fields=["next_try_at"],
                        name="message_leases",
                    ),
                ],
            },
        ),
    ]
