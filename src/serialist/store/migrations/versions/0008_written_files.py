"""Remembers which files this library wrote, and has each kept EPUB rewritten once, in case an export stripped it."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "written_files",
        sa.Column("place", sa.Text(), nullable=False),
        sa.Column("stamp", sa.Text(), nullable=False),
        sa.Column("work_pk", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["work_pk"], ["works.pk"], name="fk_written_files_work_pk", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("place", name="pk_written_files"),
    )
    op.create_index("ix_written_files_work_pk", "written_files", ["work_pk"])
    op.execute("UPDATE book_files SET fingerprint = ''")
