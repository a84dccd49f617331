"""Records which chapters were mailed to an e-reader."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.create_table(
        "mailed_chapters",
        sa.Column("work_pk", sa.Integer(), nullable=False),
        sa.Column("chapter", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["work_pk"], ["works.pk"], name="fk_mailed_chapters_work_pk", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("work_pk", "chapter", name="pk_mailed_chapters"),
    )
