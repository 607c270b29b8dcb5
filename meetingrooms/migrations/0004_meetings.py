"""Invitees, check-in and door signs. SQLite rebuilds the table of bookings, which would lose its triggers."""

from importlib import import_module

import django.core.validators
import django.db.models.deletion
from django.db import migrations, models

import meetingrooms.models

_no_overlap = import_module("meetingrooms.migrations.0002_keep_bookings_apart")


class Migration(migrations.Migration):
    dependencies = [
        ("company", "0003_transfers"),
        ("meetingrooms", "0003_repeat_by_weekday"),
    ]

    operations = [
        migrations.RunPython(_no_overlap.remove, _no_overlap.add),
        migrations.AddField(
            model_name="booking",
            name="cancelled_as",
            field=models.CharField(
                blank=True,
                choices=[("noShow", "Nobody checked in"), ("dropped", "Dropped from the series")],
                editable=False,
                max_length=10,
                verbose_name="cancelled as",
            ),
        ),
        migrations.AddField(
            model_name="booking",
            name="check_in_by",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="booking",
            name="checked_in_at",
            field=models.DateTimeField(editable=False, null=True, verbose_name="checked in at"),
        ),
        migrations.AddField(
            model_name="booking",
            name="moved_from",
            field=models.DateField(editable=False, null=True, verbose_name="moved from"),
        ),
        migrations.AddField(
            model_name="booking",
            name="watched_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="booking",
            name="weekdays",
            field=models.CharField(blank=True, editable=False, max_length=7, verbose_name="weekdays"),
        ),
        migrations.AddField(
            model_name="historicalbooking",
            name="cancelled_as",
            field=models.CharField(
                blank=True,
                choices=[("noShow", "Nobody checked in"), ("dropped", "Dropped from the series")],
                editable=False,
                max_length=10,
                verbose_name="cancelled as",
            ),
        ),
        migrations.AddField(
            model_name="historicalbooking",
            name="checked_in_at",
            field=models.DateTimeField(editable=False, null=True, verbose_name="checked in at"),
        ),
        migrations.AddField(
            model_name="historicalbooking",
            name="moved_from",
            field=models.DateField(editable=False, null=True, verbose_name="moved from"),
        ),
        migrations.AddField(
            model_name="historicalbooking",
            name="weekdays",
            field=models.CharField(blank=True, editable=False, max_length=7, verbose_name="weekdays"),
        ),
        migrations.AddField(
            model_name="historicalroom",
            name="check_in_minutes",
            field=models.PositiveIntegerField(
                blank=True,
                help_text="A booking is released if nobody has checked in so long after its start. Empty asks for none.",
                null=True,
                validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(120)],
                verbose_name="minutes allowed for check-in",
            ),
        ),
        migrations.AddField(
            model_name="room",
            name="check_in_minutes",
            field=models.PositiveIntegerField(
                blank=True,
                help_text="A booking is released if nobody has checked in so long after its start. Empty asks for none.",
                null=True,
                validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(120)],
                verbose_name="minutes allowed for check-in",
            ),
        ),
        migrations.CreateModel(
            name="Sign",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "language",
                    models.CharField(
                        choices=[("zh-hans", "Chinese"), ("en", "English")],
                        default=meetingrooms.models.default_language,
                        max_length=10,
                        verbose_name="language",
                    ),
                ),
                (
                    "secret",
                    models.CharField(
                        default=meetingrooms.models.new_secret, editable=False, max_length=43, unique=True
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="created at")),
                (
                    "room",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="signs",
                        to="meetingrooms.room",
                        verbose_name="room",
                    ),
                ),
            ],
            options={
                "verbose_name": "door sign",
                "verbose_name_plural": "door signs",
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "status",
                    models.CharField(
                        choices=[("invited", "Invited"), ("declined", "Declined"), ("removed", "Removed")],
                        default="invited",
                        max_length=10,
                    ),
                ),
                ("event", models.CharField(db_index=True, max_length=100)),
                (
                    "booking",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="meetingrooms.booking",
                    ),
                ),
                (
                    "employee",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="company.employee",
                        verbose_name="employee",
                    ),
                ),
            ],
            options={
                "verbose_name": "meeting invitation",
                "verbose_name_plural": "meeting invitations",
                "ordering": ["pk"],
                "default_permissions": (),
                "constraints": [models.UniqueConstraint(fields=("booking", "employee"), name="invited_once")],
            },
        ),
        migrations.RunPython(_no_overlap.add, _no_overlap.remove),
    ]
