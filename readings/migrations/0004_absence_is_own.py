from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("readings", "0003_keep_untold_weeks"),
    ]

    operations = [
        migrations.AddField(
            model_name="absence",
            name="is_own",
            field=models.BooleanField(default=False),
        ),
    ]
