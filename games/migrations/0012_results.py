from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0011_reserve_rematches"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="rated",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="game",
            name="rating_order",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="hand",
            name="rating_change",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="hand",
            name="rating_key",
            field=models.UUIDField(null=True),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("rating_order__isnull", False)),
                fields=["rating_order"],
                name="game_rating_order",
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("rated", True), ("rating_order", None), ("status", "finished")),
                fields=["finished_at", "id"],
                name="game_to_rate",
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("rated", False), ("rating_order__isnull", False)),
                fields=["id"],
                name="game_to_unrate",
            ),
        ),
    ]
