from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0002_hand_over_notices")]

    operations = [
        migrations.CreateModel(
            name="WebProcess",
            fields=[
                ("name", models.TextField(primary_key=True, serialize=False)),
                ("at", models.DateTimeField()),
            ],
        ),
    ]
