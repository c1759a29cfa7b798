from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("suggestions", "0003_split_reasons")]

    operations = [migrations.RemoveField("suggestion", "reason")]
