"""Gives passwords and tokens a table of their own. `secret_sweep.py` fills it, as sync must hear of that."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "full_addresses",
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("work_pk", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["work_pk"], ["works.pk"], name=op.f("fk_full_addresses_work_pk"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("project", "id", name=op.f("pk_full_addresses")),
    )
    op.create_index(op.f("ix_full_addresses_project_key"), "full_addresses", ["project", "key"], unique=False)
    op.create_index(op.f("ix_full_addresses_work_pk"), "full_addresses", ["work_pk"], unique=False)
    op.create_table(
        "secret_chores",
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("chore", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("project", "chore", name=op.f("pk_secret_chores")),
    )
    projects = " UNION ".join(
        f"SELECT project, 'sweep' FROM {table}" for table in ("works", "captures", "site_records", "server_jobs")
    )
    op.execute(f"INSERT INTO secret_chores (project, chore) {projects}")
    op.execute("DELETE FROM shared_pages WHERE url LIKE '%?%' OR url LIKE '%@%'")
