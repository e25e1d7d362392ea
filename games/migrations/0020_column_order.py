"""PostgreSQL logs a row's new version from its first changed byte to its last.

So the columns that every move changes go next to each other, and the long ones that most moves
leave alone go behind them. A column can only move to the end, by being added anew.
"""

from django.db import migrations

LAST = {
    "version": "integer",
    "revision": "integer",
    "set_aside": "text[]",
    "pile": "text[]",
    "seed": "bytea",
}


def for_each(action: str) -> str:
    actions = (action.format(name=name, type=type_) for name, type_ in LAST.items())
    return f"ALTER TABLE games_game {', '.join(actions)}"


MOVE_TO_THE_END = (
    *(f"ALTER TABLE games_game RENAME {name} TO old_{name}" for name in LAST),
    for_each("ADD {name} {type}"),
    # Unlike an UPDATE, this writes the table afresh and leaves no dead rows.
    for_each("ALTER {name} TYPE {type} USING old_{name}, DROP old_{name}"),
    for_each("ALTER {name} SET NOT NULL"),
)


class Migration(migrations.Migration):
    dependencies = [("games", "0019_sweep_at")]

    operations = [migrations.RunSQL(MOVE_TO_THE_END, migrations.RunSQL.noop)]
