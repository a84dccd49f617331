"""Indexes each work by the keys of its address and its contents page."""

import sqlalchemy as sa
from alembic import op

from serialist.model.urls import page_key

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    for name in ("url_key", "contents_key"):
        op.add_column("works", sa.Column(name, sa.Text(), nullable=True))
        op.create_index(f"ix_works_{name}", "works", [name])
    connection = op.get_bind()
    keying = sa.text("UPDATE works SET url_key = :url, contents_key = :contents WHERE pk = :pk")
    for pk, url, contents in connection.execute(sa.text("SELECT pk, url, contents_url FROM works")).all():
        connection.execute(keying, {"pk": pk, "url": page_key(url), "contents": contents and page_key(contents)})
