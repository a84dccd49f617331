"""One JSON object a line on standard error, with ids and counts but no secret, title or address of a page."""

import json
import logging
import sys
import traceback
from datetime import UTC, datetime
from pathlib import Path

_logger = logging.getLogger("serialist.server")


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
        }
        if record.name == _logger.name:
            line |= {"event": record.msg, **getattr(record, "fields", {})}
        else:
            # Other code's messages may quote a URL, a query or a title, so only their place is kept.
            line |= {"event": getattr(record, "action", "message"), "at": f"{record.module}:{record.lineno}"}
        if record.exc_info and record.exc_info[0]:
            kind, _, trace = record.exc_info
            frames = [f"{Path(frame.filename).name}:{frame.lineno}" for frame in traceback.extract_tb(trace)]
            line |= {"error": kind.__name__, "frames": frames}
        return json.dumps(line, default=str)


def configure() -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(JsonLines())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    _logger.setLevel(logging.INFO)


def event(name: str, **fields: object) -> None:
    _logger.info(name, extra={"fields": fields})


def fault(name: str, error: BaseException, **fields: object) -> None:
    """Logs an exception's type and frames, never its message."""
    _logger.error(name, exc_info=error, extra={"fields": fields})
