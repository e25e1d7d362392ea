import copy
import json

import pytest
from django.core.management import call_command
from django.db import transaction
from django.test import Client
from jsonschema_rs import ValidationError

from core.json import to_json
from core.problems import KINDS
from games.engine.view import PUBLIC_FIELDS
from harness.compatibility import COMMITTED, breaks
from notifications.feed_types import FEED_TYPES
from super5_service.openapi.document import openapi_document
from tests.contract import check_shape
from tests.engine.test_records import RECORD_FILES
from tests.support import User, ok, start
from tests.tournaments.support import people, work


@pytest.fixture
def current():
    return json.loads(to_json(openapi_document()))


@pytest.mark.slow
def test_the_schema_is_valid_openapi(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema")
    assert (tmp_path / "schema").read_text().startswith("openapi: 3.1")


def test_the_schema_breaks_no_client_of_the_committed_one(current):
    committed = json.loads(COMMITTED.read_text())
    assert breaks(committed, current) == []
    assert committed == current, "Run `make schema`."


def shape(document, name):
    return document["components"]["schemas"][name]


def field(document, name, member):
    return shape(document, name)["properties"][member]


def play(document):
    return document["paths"]["/api/v1/games/{id}/moves"]["post"]


@pytest.mark.parametrize(
    ("change", "says"),
    [
        (lambda d: d["paths"].pop("/api/v1/rules"), "GET /api/v1/rules is gone"),
        (lambda d: shape(d, "Seat")["properties"].pop("lives"), "seats[].lives is gone"),
        (lambda d: shape(d, "Game")["required"].remove("turn"), "turn is no longer required"),
        (lambda d: field(d, "Game", "version").update(type="string"), "version can now be string"),
        (lambda d: field(d, "Game", "name").update(type=["string", "null"]), "can now be null"),
        (lambda d: field(d, "Move", "by")["x-extensible-enum"].pop(), "by: its words changed"),
        (lambda d: field(d, "DirectionChanged", "direction")["enum"].append("up"), "words changed"),
        (lambda d: shape(d, "Event")["oneOf"].pop(0), "can no longer be RoundStarted"),
        (lambda d: shape(d, "NewGame")["required"].append("mode"), "mode is now required"),
        (lambda d: field(d, "NewGame", "players").update(maximum=5), "takes less"),
        (lambda d: play(d).update(operationId="move"), "operationId changed"),
        (
            lambda d: play(d)["responses"]["409"]["x-codes"].remove("game_paused"),
            "lost game_paused",
        ),
        (lambda d: shape(d, "SlackMessage")["properties"].pop("text"), "slack body.text is gone"),
    ],
)
def test_a_breaking_change_is_caught(current, change, says):
    changed = copy.deepcopy(current)
    change(changed)
    assert any(says in found for found in breaks(current, changed))


def test_growth_is_no_break(current):
    grown = copy.deepcopy(current)
    shape(grown, "Game")["properties"]["colour"] = {"type": "string"}
    field(grown, "Move", "by")["x-extensible-enum"].append("coach")
    field(grown, "NewGame", "players").update(maximum=8)
    shape(grown, "Event")["oneOf"].append({"$ref": "#/components/schemas/Note"})
    assert breaks(current, grown) == []


def test_each_event_and_feed_item_has_its_own_type(current):
    for union, names in (("Event", PUBLIC_FIELDS), ("FeedItem", FEED_TYPES)):
        members = [m["$ref"].rpartition("/")[2] for m in shape(current, union)["oneOf"][:-1]]
        assert [field(current, member, "type")["const"] for member in members] == list(names)
    for path in RECORD_FILES:
        for move in json.loads(path.read_text())["moves"]:
            check_shape("Move", {**move, "deadline": None})
    check_shape("Event", {"type": "cheered"})
    with pytest.raises(ValidationError):
        check_shape("Event", {"type": "card_played"})


def test_no_list_is_left_untyped(current):
    assert '"items": {}' not in json.dumps(current)


def test_every_example_fits_its_schema(current):
    with_examples = {n: s for n, s in current["components"]["schemas"].items() if "examples" in s}
    assert {"Game", "Move", "NewGame", "FeedPage"} <= with_examples.keys()
    for name, schema in with_examples.items():
        check_shape(name, schema["examples"][0])


def test_every_error_code_is_on_an_operation_and_explained(current):
    operations = [op for methods in current["paths"].values() for op in methods.values()]
    codes = {c for op in operations for a in op["responses"].values() for c in a.get("x-codes", ())}
    assert codes == KINDS.keys() - {"method_not_allowed"}
    page = Client().get("/docs/errors").text
    assert all(f'id="{code}"' in page for code in KINDS)


def test_the_page_opens_with_registering_creating_a_game_and_moving(current):
    operations = [op for methods in current["paths"].values() for op in methods.values()]
    tags = [tag["name"] for tag in current["tags"]]
    firsts = [next(op["operationId"] for op in operations if op["tags"] == [tag]) for tag in tags]
    assert firsts[:3] == ["register", "createGame", "playCard"]
    assert set(tags) == {op["tags"][0] for op in operations}


def test_every_request_has_an_example_that_works_as_it_stands(current, nobody):
    def example(operation):
        reference = operation["requestBody"]["content"]["application/json"]["schema"]["$ref"]
        return shape(current, reference.rpartition("/")[2])["examples"][0]

    with_a_body = [
        (method.upper(), path.removeprefix("/api/v1"), operation)
        for path, methods in current["paths"].items()
        for method, operation in methods.items()
        if "requestBody" in operation
    ]
    (_, _, register), *others = with_a_body
    anna = User("anna", ok(nobody.send("POST", "/players", example(register)), 201)["token"])
    other, refusals = User.register("bram"), {}
    for method, path, operation in others:
        with transaction.atomic():
            game = start(anna, other, hands=["2 3", "2"])
            game = anna.create(players=2) if operation["operationId"] == "editGame" else game
            if path.startswith("/tournaments/"):
                game = ok(anna.post("/tournaments", name="Cup"), 201)
            if path.startswith("/me/invite-codes/"):
                game = ok(anna.post("/me/invite-codes"), 201)
            if operation["operationId"] in ("removeEntrant", "adjustPoints", "extendRound"):
                cup = f"/tournaments/{game['id']}"
                for user in (other, *people(7)):
                    ok(user.post(f"{cup}/join", code=game["join_code"]))
                ok(anna.post(f"{cup}/start"))
                work()
            answer = anna.send(
                method, path.format(id=game["id"], username="bram"), example(operation)
            )
            if answer.status_code >= 400:
                problem = answer.json()
                errors = problem.get("errors") or [{"field": problem["detail"]}]
                refusals[operation["operationId"]] = errors[0]["field"]
            transaction.set_rollback(True)
    assert len(others) > 12
    assert refusals == {"confirmEmail": "token", "resetPassword": "token"}  # it comes by mail
