from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("notifications", "0006_being_told"),
    ]

    operations = [
        migrations.AddField(
            model_name="webhook",
            name="ends_with_token",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]
