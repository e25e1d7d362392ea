import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0009_who_is_away"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Message",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.IntegerField()),
                ("text", models.TextField()),
                ("at", models.DateTimeField()),
                ("hidden", models.BooleanField(default=False)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="game",
            name="autopilot",
            field=models.BooleanField(db_default=True, default=True),
        ),
        migrations.AddField(
            model_name="game",
            name="deck",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="game",
            name="host_seen_message",
            field=models.IntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="game",
            name="last_message",
            field=models.IntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="game",
            name="matched",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="game",
            name="seated",
            field=models.BooleanField(db_default=True, default=True),
        ),
        migrations.AddField(
            model_name="game",
            name="seats_reserved",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="game",
            name="tag",
            field=models.CharField(blank=True, db_default="", default="", max_length=64),
        ),
        migrations.AddField(
            model_name="hand",
            name="seen_message",
            field=models.IntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="idempotencykey",
            name="message_number",
            field=models.IntegerField(null=True),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("matched", True), ("status", "open")),
                fields=["players", "mode", "turn_seconds"],
                name="game_matching",
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("seated", False)),
                fields=["creator", "created_at"],
                name="game_hosted",
            ),
        ),
        migrations.AddField(
            model_name="message",
            name="game",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="games.game",
            ),
        ),
        migrations.AddField(
            model_name="message",
            name="player",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddConstraint(
            model_name="message",
            constraint=models.UniqueConstraint(
                fields=("game", "number"), name="one_message_a_number"
            ),
        ),
    ]
