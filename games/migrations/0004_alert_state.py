from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0003_web_processes"),
    ]

    operations = [
        migrations.CreateModel(
            name="AlertState",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("next_check_at", models.DateTimeField()),
                ("holding_since", models.JSONField(default=dict)),
                ("reported", models.JSONField(default=list)),
            ],
        ),
    ]
