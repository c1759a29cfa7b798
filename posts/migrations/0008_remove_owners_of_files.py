from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("posts", "0007_link_files_to_their_texts"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="attachment",
            name="comment",
        ),
        migrations.RemoveField(
            model_name="attachment",
            name="post",
        ),
    ]
