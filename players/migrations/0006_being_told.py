from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("players", "0005_recovery_addresses"),
    ]

    operations = [
        migrations.AddField(
            model_name="player",
            name="language",
            field=models.CharField(db_default="en", default="en", max_length=8),
        ),
        migrations.AddField(
            model_name="player",
            name="vacation_changed_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
    ]
