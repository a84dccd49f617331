"""Counts a reader's choices of a chapter's version, for sync, and keeps the time that the trash goes by."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("chapters", sa.Column("choices", sa.Integer(), nullable=False, server_default="0"))
    op.create_table(
        "trash_clocks",
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("read_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("project", name="pk_trash_clocks"),
    )
