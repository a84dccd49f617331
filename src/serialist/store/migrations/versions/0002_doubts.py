"""Keeps each work's doubts, and those that a shared server's job ended with."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "doubts",
        sa.Column("work_pk", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("ordinal", sa.Integer(), nullable=False),
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("message", sa.Text(), nullable=False),
        sa.Column("is_loss", sa.Boolean(), nullable=False),
        sa.Column("is_dismissed", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["work_pk"], ["works.pk"], name=op.f("fk_doubts_work_pk"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("work_pk", "id", name=op.f("pk_doubts")),
    )
    op.add_column("server_jobs", sa.Column("doubts", sa.Text(), nullable=True))
