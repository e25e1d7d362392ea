from django.db import migrations


class Migration(migrations.Migration):
    """An address that could already reset its account's password still can."""

    dependencies = [("players", "0004_trust")]

    operations = [
        migrations.RunSQL(
            "UPDATE players_player SET recovery_email = email WHERE email_confirmed",
            migrations.RunSQL.noop,
        )
    ]
