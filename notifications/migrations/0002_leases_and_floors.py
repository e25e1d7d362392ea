from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("notifications", "0001_initial")]

    operations = [
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(
                condition=~models.Q(leased_until=None), fields=["lane"], name="delivery_leased"
            ),
        ),
        # The first release could raise a feed's floor past items that it had kept.
        migrations.RunSQL(
            """UPDATE games_feed f SET floor = least(
                   floor, (SELECT min(number) - 1 FROM games_notice n WHERE n.player_id = f.player_id)
               ) WHERE floor > 0""",
            migrations.RunSQL.noop,
        ),
    ]
