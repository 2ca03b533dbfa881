import json
import logging

from hearout.stream.telemetry import JsonFormatter, Unrepeated


def test_log_line_has_an_errors_type_and_place_but_not_its_words(caplog):
    secret = "what was said"
    try:
        raise ValueError(secret)
    except ValueError:
        logging.getLogger("hearout.test").exception("It\nfailed", extra={"count": 2, "body": secret.encode()})
    line = JsonFormatter().format(*caplog.records)
    fields = json.loads(line)
    assert (fields["level"], fields["message"], fields["count"]) == ("error", "It\nfailed", 2)
    assert fields["error"] == "ValueError"
    assert __file__ in fields["trace"][0]
    assert secret not in line
    assert "\n" not in line


def test_library_repeats_itself_once_a_minute():
    def passed(name):
        fresh = Unrepeated()
        return [at for at in range(130) if fresh.filter(logging.makeLogRecord({"name": name, "created": at}))]

    assert passed("aiokafka") == [0, 60, 120]
    assert len(passed("hearout.stream")) == 130
