from django.db import migrations

RESERVE = """
UPDATE games_game SET seats_reserved = true, revision = revision + 1
WHERE status = 'open' AND id IN (SELECT rematch_id FROM games_game)
"""


class Migration(migrations.Migration):
    dependencies = [("games", "0010_tables")]

    operations = [migrations.RunSQL(RESERVE, migrations.RunSQL.noop)]
