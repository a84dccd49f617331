"""Keeps more of the reader's place, what a site says of its work, and the addresses that wait to be added."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.add_column("places", sa.Column("share", sa.Double(), nullable=False, server_default="0"))
    op.add_column("places", sa.Column("finished", sa.Boolean(), nullable=True))
    op.add_column("places", sa.Column("passed", sa.Text(), nullable=False, server_default=""))
    op.add_column("works", sa.Column("facts", sa.Text(), nullable=True))
    op.add_column("works", sa.Column("backlog_until", sa.Double(), nullable=True))
    op.execute("UPDATE works SET backlog_until = changed_at WHERE checked_at IS NOT NULL")
    op.create_table(
        "waiting_addresses",
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("project", "id", name="pk_waiting_addresses"),
    )
