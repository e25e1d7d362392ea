import json
from pathlib import Path

import pytest

from games.engine.record import BadRecord, verify

RECORDS = Path(__file__).parents[1] / "records"
RECORD_FILES = sorted(RECORDS.glob("*.json"))
assert RECORD_FILES


@pytest.mark.parametrize("path", RECORD_FILES, ids=lambda path: path.stem)
def test_every_event_of_a_recorded_game_is_reproduced(path):
    assert verify(json.loads(path.read_text())).over


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda r: r["moves"][1]["events"][0].update(total=3), "Move 2, event 1"),
        (lambda r: r["moves"][0]["events"][1].update(seat=True), "Move 1, event 2"),
        (lambda r: r["moves"][2]["events"].pop(), "event 4: the record has nothing"),
        (lambda r: r["moves"][1].update(card="7"), "Move 2 is illegal"),
        (lambda r: r["moves"][1].update(card="ace"), "unknown card 'ace'"),
        (lambda r: r["moves"][4].update(seat=-1), "does not exist"),
        (lambda r: r["moves"][4].update(by="player"), "Move 5, event 1"),
        (lambda r: r["moves"].pop(), "the game is not over"),
        (lambda r: r["moves"].pop(1), "Move 2 is numbered 3"),
        (lambda r: r["moves"].append({"number": 6}), "after the end"),
        (lambda r: r.update(seed="00" * 32), "commitment"),
        (lambda r: r.update(seed="zz"), "not 32 bytes in hex"),
        (lambda r: r.update(format=2), "format 2"),
        (lambda r: r["rules"].update(ruleset=2), "ruleset is 2"),
        (lambda r: r.pop("moves"), "needs 'moves'"),
    ],
)
def test_a_spoiled_record_is_refused_at_its_first_difference(spoil, message):
    record = json.loads((RECORDS / "bust-after-a-leave.json").read_text())
    spoil(record)
    with pytest.raises(BadRecord, match=message):
        verify(record)


@pytest.mark.parametrize("extra", [None, {}, [], 0, False, "", "nothing"])
def test_an_extra_event_that_is_empty_is_a_difference(extra):
    record = json.loads((RECORDS / "skip-with-two-players.json").read_text())
    record["moves"][0]["events"].append(extra)
    with pytest.raises(BadRecord, match=r"Move 1, event 3: .* the rules give nothing"):
        verify(record)
