from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("players", "0002_deletion"),
    ]

    operations = [
        migrations.AddField(
            model_name="accountmail",
            name="details",
            field=models.JSONField(null=True),
        ),
    ]
