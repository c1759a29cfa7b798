from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("posts", "0010_record_old_mentions"),
    ]

    operations = [
        migrations.AddField(
            model_name="draft",
            name="origin",
            field=models.CharField(blank=True, max_length=32),
        ),
    ]
