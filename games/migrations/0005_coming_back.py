import django.db.models.functions.datetime
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0004_alert_state")]

    operations = [
        migrations.AddField(
            model_name="game",
            name="deadline_advanced_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="game",
            name="updated_at",
            field=models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
        ),
        migrations.AddField(
            model_name="hand",
            name="seen_version",
            field=models.IntegerField(db_default=0, default=0),
        ),
        migrations.RunSQL(
            """UPDATE games_game g SET updated_at = greatest(
                   created_at, finished_at,
                   (SELECT at FROM games_move m WHERE m.game_id = g.id AND m.number = g.version)
               )""",
            migrations.RunSQL.noop,
        ),
        migrations.RunSQL(
            """UPDATE games_hand h SET seen_version = by_hand.last FROM (
                   SELECT game_id, seat, max(number) AS last FROM games_move
                   WHERE kind = 'play' AND "by" = 'player' GROUP BY game_id, seat
               ) by_hand WHERE by_hand.game_id = h.game_id AND by_hand.seat = h.seat""",
            migrations.RunSQL.noop,
        ),
    ]
