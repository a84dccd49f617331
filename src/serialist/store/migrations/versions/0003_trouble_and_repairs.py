"""Remembers which failures the reader was told of, and finds a work's repairs quickly."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("checks", sa.Column("failing_since", sa.Double(), nullable=True))
    op.add_column("checks", sa.Column("told_at", sa.Double(), nullable=True))
    op.create_index(op.f("ix_site_records_project_kind"), "site_records", ["project", "kind"], unique=False)
    # Repairs that were synced here before the upgrade count from now on, so the kept books are behind.
    op.execute(
        "UPDATE book_files SET fingerprint = '' WHERE EXISTS (SELECT 1 FROM site_records WHERE kind LIKE 'repair:%')"
    )
