import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("posts", "0005_keep_comments_of_deleted_posts"),
        ("readings", "0002_record"),
    ]

    operations = [
        migrations.AddField(
            model_name="attachment",
            name="digest",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.CreateModel(
            name="FileLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("is_borrowed", models.BooleanField(default=False)),
                (
                    "audience",
                    models.CharField(
                        choices=[("group", "Group"), ("public", "Public")],
                        default="group",
                        max_length=6,
                    ),
                ),
                (
                    "attachment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="posts.attachment",
                    ),
                ),
                (
                    "claim",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="file_links",
                        to="readings.claim",
                    ),
                ),
                (
                    "comment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="file_links",
                        to="posts.comment",
                    ),
                ),
                (
                    "post",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="file_links",
                        to="posts.post",
                    ),
                ),
                (
                    "reading",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="file_links",
                        to="readings.reading",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="posts.post",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(
                                ("claim", None),
                                ("comment", None),
                                ("post__isnull", False),
                                ("reading", None),
                            ),
                            models.Q(
                                ("claim", None),
                                ("comment__isnull", False),
                                ("post", None),
                                ("reading", None),
                            ),
                            models.Q(
                                ("claim", None),
                                ("comment", None),
                                ("post", None),
                                ("reading__isnull", False),
                            ),
                            models.Q(
                                ("claim__isnull", False),
                                ("comment", None),
                                ("post", None),
                                ("reading", None),
                            ),
                            _connector="OR",
                        ),
                        name="file_link_in_one_text",
                    )
                ],
            },
        ),
    ]
