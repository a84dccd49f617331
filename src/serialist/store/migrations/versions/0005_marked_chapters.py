"""Lets a note, a rating or a place name its chapter by more than an address."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    for table in ("notes", "ratings", "places"):
        op.add_column(table, sa.Column("mark", sa.Text()))
