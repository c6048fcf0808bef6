import json
import logging

import pytest
from aiohttp import ClientConnectionResetError

from monotrunk.server.logs import JsonFormatter, TerminalFormatter, log_loop_error


def record(error=None, **fields):
    exc_info = error and (type(error), error, error.__traceback__)
    made = logging.LogRecord("monotrunk", logging.ERROR, "", 0, "failed", (), exc_info)
    vars(made).update(fields)
    return made


@pytest.mark.parametrize("formatter", [JsonFormatter(), TerminalFormatter()])
def test_an_exception_is_logged_without_its_message(formatter):
    secret = "s3cret"
    with pytest.raises(ExceptionGroup) as caught:
        raise ExceptionGroup(secret, [KeyError(secret)])
    line = formatter.format(record(caught.value))
    assert "KeyError" in line
    assert "test_logs.py" in line
    assert secret not in line


def test_fields_cannot_forge_a_line_or_drive_the_terminal():
    hostile = "/a\n\x1b[2J"
    assert TerminalFormatter().format(record(path=hostile)).endswith(r"path=/a\n\x1b[2J")
    line = JsonFormatter().format(record(path=hostile))
    assert line.isprintable()
    assert json.loads(line)["path"] == hostile


@pytest.mark.parametrize(
    ("error", "level"), [(ClientConnectionResetError(), "WARNING"), (KeyError(), "ERROR")]
)
def test_an_abandoned_task_is_an_error_unless_its_peer_went_away(caplog, error, level):
    log_loop_error(None, {"exception": error})
    assert [record.levelname for record in caplog.records] == [level]
