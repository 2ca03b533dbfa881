import json

import jsonschema
import openapi_spec_validator
import pytest

from hearout.cli.demo import SAMPLES
from tests.dashboard.team import CARD, MEETING, sample

ONE = "/api/conversations/{conversation}"


@pytest.fixture(scope="module")
def openapi(server):
    return server.client.get("/openapi.json").json()


@pytest.fixture(scope="module")
def schemas(server):
    return server.client.get("/api/schemas").json()


def closed(schema):
    """Also refuses fields that it does not describe. A card for review has those of its kind."""
    if not isinstance(schema, dict):
        return schema
    exact = "properties" in schema and schema.get("title") != "ForReview"
    return {key: closed(value) for key, value in schema.items()} | (
        {"additionalProperties": False} if exact else {}
    )


def test_openapi_is_valid(openapi):
    openapi_spec_validator.validate(openapi)


def test_answers_are_exactly_what_openapi_describes(team, meeting, openapi):
    for kind, status in (("question", "open"), ("action_item", "decided"), ("decision", "doubtful")):
        team.change("PUT", meeting, f"/cards/{kind}", {**CARD, "kind": kind, "status": status})
    chat = team.send(team.id("chat"), *sample("no-internet"))
    foreign = team.send(team.id("foreign"), {"text": "Wir müssen heute über den Umzug sprechen. " * 9})
    assert "notice" in team.get(foreign)
    asked = [(ONE + rest, id_) for rest in ("", "/summary", "/events") for id_ in (meeting, chat, foreign)]
    asked += [(ONE + "/cards/{card}/why", meeting), (ONE, "absent")]
    asked += [(f"/api/{name}", None) for name in ("conversations", "report", "session", "status")]
    for route, conversation in asked:
        response = team.request("GET", route.format(conversation=conversation, card="question"))
        described = openapi["paths"][route]["get"]["responses"]["200" if response.is_success else "default"]
        schema = described["content"]["application/json"]["schema"] | {"components": openapi["components"]}
        jsonschema.Draft202012Validator(closed(schema)).validate(response.json())


def test_smallest_bodies_that_the_server_takes_fit_openapi(openapi):
    for method, route, body in [
        ("post", "/api/utterances", {"conversation": "a", "text": "Hello."}),
        ("post", "/api/utterances", [{"conversation": "a", "type": "end"}]),
        ("put", ONE + "/cards/{card}", CARD),
    ]:
        schema = openapi["paths"][route][method]["requestBody"]["content"]["application/json"]["schema"]
        jsonschema.Draft202012Validator(schema | {"components": openapi["components"]}).validate(body)


def test_message_schema_takes_what_the_server_takes(team, schemas):
    validator = jsonschema.Draft202012Validator(schemas["message"])
    for path in SAMPLES.glob("*.jsonl"):
        for line in path.read_text().splitlines():
            validator.validate(json.loads(line))
    for fields in (
        {},
        {"id": 4, "speaker": 0},
        {"text": None},
        {"role": "agent"},
        {"start": -1},
        {"type": "x"},
    ):
        message = {"conversation": team.id("a"), "text": "Hello.", **fields}
        assert validator.is_valid(message) == team.request("POST", "/api/utterances", json=message).is_success


def test_frames_fit_the_event_and_summary_schemas(team, schemas):
    interim, retract = {"text": "So", "final": False}, {"type": "retract", "id": "u1"}
    meeting = team.send(team.id("meeting"), *MEETING, {"type": "end"}, interim, retract)
    for schema in schemas.values():
        jsonschema.Draft202012Validator.check_schema(schema)
    for event in team.get(meeting, "/events"):
        jsonschema.Draft202012Validator(closed(schemas["event"])).validate(event)
    jsonschema.Draft202012Validator(closed(schemas["summary"])).validate(team.get(meeting, "/summary"))
