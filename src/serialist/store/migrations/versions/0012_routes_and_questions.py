"""Gives pages that a fragment such as `#/tale/3` names keys of their own, and keeps what a job asks of its reader."""

import re
from urllib.parse import unquote

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

_LONGEST_KEY = 600


def upgrade() -> None:
    op.add_column("server_jobs", sa.Column("question", sa.Text(), nullable=True))
    connection = op.get_bind()
    for table in ("captures", "notes", "ratings", "places"):
        # A record with a mark goes by its chapter, and not by its address.
        unmarked = "" if table == "captures" else " AND mark IS NULL"
        found = sa.text(f"SELECT project, reader, id, url, key FROM {table} WHERE url LIKE '%#%/%'{unmarked}")
        for row in connection.execute(found).mappings().all():
            if (key := _with_route(row["key"], row["url"])) is None:
                continue
            values = {**row, "new": key}
            own = "project = :project AND reader = :reader"
            connection.execute(sa.text(f"UPDATE {table} SET key = :new WHERE {own} AND id = :id"), values)
            if table == "captures":
                connection.execute(sa.text(_PLACED_ALIKE), values)
    connection.execute(sa.text(_UNCAPTURED))


_PLACED_ALIKE = """
INSERT INTO placements (project, reader, key, host, url, title, last_read, work_pk, chapter, rank)
SELECT p.project, p.reader, c.key, p.host, c.url, c.title, c.at, p.work_pk, p.chapter, p.rank
FROM placements p JOIN captures c ON c.project = p.project AND c.reader = p.reader AND c.id = :id
WHERE p.project = :project AND p.reader = :reader AND p.key = :key ON CONFLICT DO NOTHING
"""
_UNCAPTURED = """
DELETE FROM placements WHERE url LIKE '%#%/%' AND NOT EXISTS (
    SELECT 1 FROM captures c
    WHERE c.project = placements.project AND c.reader = placements.reader AND c.key = placements.key
)
"""


def _with_route(key: str, url: str) -> str | None:
    if not (found := re.match(r"[^#]*#!?(/[^/?#][^?#]*)\??([^#]*)", url)):
        return None
    path, _, query = key.partition("?")
    path += unquote(found[1], errors="backslashreplace").rstrip("/").replace("\0", "%00").replace("#", "%23")
    query = "&".join(filter(None, (query, found[2])))
    key = f"{path}?{'&'.join(sorted(query.split('&')))}" if query else path
    return key if len(key) <= _LONGEST_KEY else None
