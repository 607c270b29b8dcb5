from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("imports", "0002_remember_exports")]

    operations = [
        migrations.AddField(
            model_name="importedexport",
            name="kept_free_days",
            field=models.BooleanField(default=False),
        ),
    ]
