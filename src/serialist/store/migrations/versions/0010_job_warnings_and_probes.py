"""Keeps a shared server's job's warnings from slice to slice, and carries "try now" to the workers."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("server_jobs", sa.Column("warnings", sa.Text(), nullable=True))
    op.create_table(
        "wanted_probes",
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("host", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("subject", "host", name="pk_wanted_probes"),
    )
