from django.db import migrations

# The sweep then works out `away_until` for each of these games.
MARK_DUE = """
UPDATE games_game SET away_changes_at = now() WHERE status = 'active' AND id IN (
    SELECT game_id FROM games_hand JOIN players_player player ON player.id = player_id
    WHERE player.vacation_until > now()
)
"""


class Migration(migrations.Migration):
    dependencies = [("games", "0008_being_told")]

    operations = [migrations.RunSQL(MARK_DUE, migrations.RunSQL.noop)]
