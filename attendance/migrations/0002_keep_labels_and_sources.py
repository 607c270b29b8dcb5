from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("attendance", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="balanceadjustment",
            name="stated_on",
            field=models.DateField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="closedmonth",
            name="leave_types_json",
            field=models.JSONField(default=list, editable=False),
        ),
        migrations.AddField(
            model_name="closedsheet",
            name="code",
            field=models.CharField(default="", max_length=64),
        ),
        migrations.AddField(
            model_name="closedsheet",
            name="department_key",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="closedsheet",
            name="department_path",
            field=models.CharField(default="", max_length=1000),
        ),
        migrations.AddField(
            model_name="closedsheet",
            name="name",
            field=models.CharField(default="", max_length=100),
        ),
        migrations.AddField(
            model_name="historicalbalanceadjustment",
            name="stated_on",
            field=models.DateField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="rotaentry",
            name="is_exported",
            field=models.BooleanField(default=False, editable=False),
        ),
    ]
