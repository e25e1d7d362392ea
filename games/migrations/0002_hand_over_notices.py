"""Four models move to `notifications`. Their tables stay as they are."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("games", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.DeleteModel(name) for name in ("Delivery", "Feed", "Notice", "Webhook")
            ]
        ),
        # The first release could mark a game as failing after its end, and never cleared that.
        migrations.RunSQL(
            """UPDATE games_game SET failure = '', retry_at = NULL
               WHERE failure <> '' AND finished_at IS NOT NULL""",
            migrations.RunSQL.noop,
        ),
    ]
