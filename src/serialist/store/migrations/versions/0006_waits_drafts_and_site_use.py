"""Keeps why a job waits, how long a lease lives, unsent notes, and each project's own requests to a host."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("server_jobs", sa.Column("refused_under", sa.Text()))
    # Why these wait is not known, so each gets another look.
    op.execute("UPDATE server_jobs SET refused_under = '' WHERE state = 'queued'")
    for table in ("leases", "budget_holds"):
        op.add_column(table, sa.Column("life", sa.Double()))
        # Workers are stopped for an upgrade, so nobody holds these.
        op.execute(f"UPDATE {table} SET life = 60")
    op.create_table(
        "note_drafts",
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("project", "reader", "page", "text")),
        sa.PrimaryKeyConstraint("project", "reader", "page", name=op.f("pk_note_drafts")),
    )
    op.create_table(
        "site_use",
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("host", sa.Text(), nullable=False),
        sa.Column("requests", sa.BigInteger(), nullable=False),
        sa.Column("refusals", sa.BigInteger(), nullable=False),
        sa.Column("last_request", sa.Double()),
        sa.Column("history", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("project", "host", name=op.f("pk_site_use")),
    )
