"""One table for each kind of record in `model.intent`. Only `store.intent` writes them."""

from typing import Any

from sqlalchemy import JSON, Boolean, Column, Double, Index, Integer, Table, Text

from serialist.store.tables import metadata


def _of_project(name: str, *items: Column[Any] | Index) -> Table:
    return Table(
        name, metadata, Column("project", Text, primary_key=True), Column("id", Text, primary_key=True), *items
    )


def _of_reader(name: str, *items: Column[Any] | Index) -> Table:
    return _of_project(name, Column("reader", Text, primary_key=True), *items)


def _about_page(name: str, *items: Column[Any] | Index) -> Table:
    return _of_reader(
        name,
        Column("url", Text, nullable=False),
        Column("key", Text, nullable=False),
        Column("at", Double, nullable=False),
        Index(None, "project", "reader", "key"),
        *items,
    )


follows = _of_project(
    "follows",
    Column("url", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("following", Boolean, nullable=False),
    Column("at", Double, nullable=False),
)
corrections = _of_project("corrections", Column("title", Text), Column("author", Text), Column("cover", Text))
site_records = _of_project(
    "site_records",
    Column("host", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("body", Text, nullable=False),
    Column("at", Double, nullable=False),
    Index(None, "project", "host"),
    Index(None, "project", "kind"),
)
captures = _about_page(
    "captures",
    Column("title", Text, nullable=False),
    Column("host", Text, nullable=False),
    Index(None, "project", "reader", "host"),
)
notes = _about_page("notes", Column("text", Text, nullable=False), Column("mark", Text))
ratings = _about_page("ratings", Column("stars", Integer, nullable=False), Column("mark", Text))
places = _about_page(
    "places",
    Column("paragraph", Integer, nullable=False),
    Column("device", Text, nullable=False),
    Column("mark", Text),
    Column("share", Double, nullable=False, server_default="0"),
    Column("finished", Boolean),
    Column("passed", Text, nullable=False, server_default=""),
)
queues = _of_reader("queues", Column("works", JSON, nullable=False))
