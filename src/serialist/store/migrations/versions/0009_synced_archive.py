"""Keeps what each device of a sync group has of the archive."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "sync_stock",
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("device", sa.Text(), nullable=False),
        sa.Column("lot", sa.Text(), nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("project", "device", "lot", name=op.f("pk_sync_stock")),
    )
    op.create_table(
        "sync_surveys",
        sa.Column("work_pk", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["work_pk"], ["works.pk"], name=op.f("fk_sync_surveys_work_pk"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("work_pk", name=op.f("pk_sync_surveys")),
    )
