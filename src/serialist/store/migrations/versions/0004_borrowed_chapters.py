"""Marks the chapters that only another of a work's sources has."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("chapters", sa.Column("borrowed", sa.Boolean(), server_default=sa.false(), nullable=False))
