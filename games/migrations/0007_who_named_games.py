from django.db import migrations

# A rematch copied its name, so the name is the work of whoever made the first game of the chain.
CREDIT_NAMES = """
WITH RECURSIVE named AS (
    SELECT id, rematch_id, creator_id AS author FROM games_game
    WHERE name <> '' AND NOT EXISTS (
        SELECT FROM games_game earlier WHERE earlier.rematch_id = games_game.id
    )
    UNION
    SELECT later.id, later.rematch_id, named.author
    FROM named JOIN games_game later ON later.id = named.rematch_id
)
UPDATE games_game SET named_by_id = named.author FROM named WHERE games_game.id = named.id
"""


class Migration(migrations.Migration):
    dependencies = [("games", "0006_trust")]

    operations = [migrations.RunSQL(CREDIT_NAMES, migrations.RunSQL.noop)]
