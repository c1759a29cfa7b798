import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("posts", "0010_record_old_mentions"),
        ("summary", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="part",
            name="has_lost_source",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="quote",
            name="earlier_text",
            field=models.TextField(blank=True),
        ),
        migrations.AlterField(
            model_name="part",
            name="commentary",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="summed_up_in",
                to="posts.post",
            ),
        ),
    ]
