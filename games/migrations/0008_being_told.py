from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0007_who_named_games"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="away_changes_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="game",
            name="away_until",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="hand",
            name="last_prefer",
            field=models.JSONField(null=True),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("away_changes_at__isnull", False)),
                fields=["away_changes_at"],
                name="game_away_changes_at",
            ),
        ),
    ]
