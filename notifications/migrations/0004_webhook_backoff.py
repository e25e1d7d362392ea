from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("notifications", "0003_deliveries_by_player"),
    ]

    operations = [
        migrations.AddField(
            model_name="delivery",
            name="details",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="webhook",
            name="failures",
            field=models.IntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="webhook",
            name="retry_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="webhook",
            name="retry_at_was_asked",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]
