"""The first schema. Like every migration, it never changes once it is released."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "api_tokens",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("tenant", sa.Text(), nullable=False),
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("can_write", sa.Boolean(), nullable=False),
        sa.Column("mint_epoch", sa.Text(), nullable=False),
        sa.Column("created", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_api_tokens")),
        sa.UniqueConstraint("digest", name=op.f("uq_api_tokens_digest")),
    )
    op.create_table(
        "app_passwords",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("created", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_app_passwords")),
    )
    op.create_index(op.f("ix_app_passwords_digest"), "app_passwords", ["digest"], unique=False)
    op.create_table(
        "blobs",
        sa.Column("hash", sa.Text(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("hash", name=op.f("pk_blobs")),
    )
    op.create_table(
        "budget_holds",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("tenant", sa.Text(), nullable=False),
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("period", sa.BigInteger(), nullable=False),
        sa.Column("amount", sa.BigInteger(), nullable=False),
        sa.Column("expires", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_budget_holds")),
    )
    op.create_table(
        "captures",
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("reader", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("host", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("project", "id", "reader", name=op.f("pk_captures")),
    )
    op.create_index(op.f("ix_captures_project_reader_host"), "captures", ["project", "reader", "host"], unique=False)
    op.create_index(op.f("ix_captures_project_reader_key"), "captures", ["project", "reader", "key"], unique=False)
    op.create_table(
        "corrections",
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=True),
        sa.Column("author", sa.Text(), nullable=True),
        sa.Column("cover", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("project", "id", name=op.f("pk_corrections")),
    )
    op.create_table(
        "fetchers",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("machine", sa.Text(), nullable=False),
        sa.Column("pid", sa.BigInteger(), nullable=False),
        sa.Column("lease_ends", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_fetchers")),
    )
    op.create_table(
        "follows",
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("following", sa.Boolean(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("project", "id", name=op.f("pk_follows")),
    )
    op.create_table(
        "koreader_progress",
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("reader", sa.Text(), nullable=False),
        sa.Column("document", sa.Text(), nullable=False),
        sa.Column("progress", sa.Text(), nullable=False),
        sa.Column("percentage", sa.Double(), nullable=False),
        sa.Column("device", sa.Text(), nullable=False),
        sa.Column("device_id", sa.Text(), nullable=True),
        sa.Column("at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("project", "reader", "document", name=op.f("pk_koreader_progress")),
    )
    op.create_table(
        "leases",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("tenant", sa.Text(), nullable=False),
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("expires", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_leases")),
    )
    op.create_table(
        "mailboxes",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("token_hash", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_mailboxes")),
    )
    op.create_table(
        "notes",
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("reader", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("project", "id", "reader", name=op.f("pk_notes")),
    )
    op.create_index(op.f("ix_notes_project_reader_key"), "notes", ["project", "reader", "key"], unique=False)
    op.create_table(
        "places",
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("reader", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("paragraph", sa.Integer(), nullable=False),
        sa.Column("device", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("project", "id", "reader", name=op.f("pk_places")),
    )
    op.create_index(op.f("ix_places_project_reader_key"), "places", ["project", "reader", "key"], unique=False)
    op.create_table(
        "policy_documents",
        sa.Column("revision", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("scope", sa.Text(), nullable=False),
        sa.Column("tenant", sa.Text(), nullable=False),
        sa.Column("project", sa.Text(), nullable=True),
        sa.Column("epoch", sa.Text(), nullable=False),
        sa.Column("content", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("revision", "scope", name=op.f("pk_policy_documents")),
    )
    op.create_table(
        "policy_fences",
        sa.Column("scope", sa.Text(), nullable=False),
        sa.Column("tenant", sa.Text(), nullable=False),
        sa.Column("project", sa.Text(), nullable=True),
        sa.Column("epoch", sa.Text(), nullable=False),
        sa.Column("content", sa.Text(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("scope", name=op.f("pk_policy_fences")),
    )
    op.create_table(
        "policy_revisions",
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("published", sa.Double(), nullable=False),
        sa.Column("documents", sa.Integer(), nullable=False),
        sa.Column("severity", sa.Text(), nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("number", name=op.f("pk_policy_revisions")),
    )
    op.create_table(
        "projects",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("tenant", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_projects")),
        sa.UniqueConstraint("tenant", "name", name=op.f("uq_projects_tenant_name")),
    )
    op.create_table(
        "queues",
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("reader", sa.Text(), nullable=False),
        sa.Column("works", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("project", "id", "reader", name=op.f("pk_queues")),
    )
    op.create_table(
        "ratings",
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("reader", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("stars", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("project", "id", "reader", name=op.f("pk_ratings")),
    )
    op.create_index(op.f("ix_ratings_project_reader_key"), "ratings", ["project", "reader", "key"], unique=False)
    op.create_table(
        "robots_files",
        sa.Column("host", sa.Text(), nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=True),
        sa.Column("at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("host", "site", name=op.f("pk_robots_files")),
    )
    op.create_table(
        "scope_ledgers",
        sa.Column("scope", sa.Text(), nullable=False),
        sa.Column("period", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("microdollars", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("scope", "period", name=op.f("pk_scope_ledgers")),
    )
    op.create_table(
        "server_jobs",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("tenant", sa.Text(), nullable=False),
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("active_key", sa.Text(), nullable=True),
        sa.Column("background", sa.Boolean(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("lease", sa.Text(), nullable=True),
        sa.Column("work", sa.Text(), nullable=True),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("message", sa.Text(), nullable=False),
        sa.Column("notice", sa.Text(), nullable=True),
        sa.Column("done", sa.Integer(), nullable=False),
        sa.Column("new", sa.Integer(), nullable=False),
        sa.Column("missing", sa.Integer(), nullable=False),
        sa.Column("setbacks", sa.Integer(), nullable=False),
        sa.Column("total", sa.Integer(), nullable=True),
        sa.Column("created", sa.Double(), nullable=False),
        sa.Column("due", sa.Double(), nullable=False),
        sa.Column("served", sa.Double(), nullable=False),
        sa.Column("ended", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_server_jobs")),
        sa.UniqueConstraint("project", "subject", "active_key", name=op.f("uq_server_jobs_project_subject_active_key")),
    )
    op.create_index("server_jobs_by_origin", "server_jobs", ["origin", "state"], unique=False)
    op.create_index("server_jobs_by_state", "server_jobs", ["state", "due"], unique=False)
    op.create_table(
        "shared_pages",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("content_type", sa.Text(), nullable=False),
        sa.Column("etag", sa.Text(), nullable=True),
        sa.Column("last_modified", sa.Text(), nullable=True),
        sa.Column("moved_permanently", sa.Boolean(), nullable=False),
        sa.Column("fetched", sa.Double(), nullable=False),
        sa.Column("fetched_for", sa.Text(), nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_shared_pages")),
    )
    op.create_index(op.f("ix_shared_pages_fetched"), "shared_pages", ["fetched"], unique=False)
    op.create_table(
        "site_claims",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("fetcher", sa.Text(), nullable=False),
        sa.Column("place", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("key", "fetcher", name=op.f("pk_site_claims")),
    )
    op.create_table(
        "site_limits",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("record", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_site_limits")),
    )
    op.create_table(
        "site_records",
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("host", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("project", "id", name=op.f("pk_site_records")),
    )
    op.create_index(op.f("ix_site_records_project_host"), "site_records", ["project", "host"], unique=False)
    op.create_table(
        "spending",
        sa.Column("period", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("tenant", sa.Text(), nullable=False),
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("microdollars", sa.BigInteger(), nullable=False),
        sa.Column("fetches", sa.BigInteger(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("model_milliseconds", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("period", "tenant", "project", "subject", name=op.f("pk_spending")),
    )
    op.create_table(
        "sync_envelopes",
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("station", sa.Text(), nullable=False),
        sa.Column("counter", sa.BigInteger(), nullable=False),
        sa.Column("signature", sa.LargeBinary(), nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("project", "station", "counter", name=op.f("pk_sync_envelopes")),
    )
    op.create_table(
        "sync_sheets",
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("document", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("has_history", sa.Boolean(), nullable=False),
        sa.Column("snapshot", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("project", "document", "name", name=op.f("pk_sync_sheets")),
    )
    op.create_table(
        "sync_states",
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("state", sa.LargeBinary(), nullable=False),
        sa.Column("synced_at", sa.Double(), nullable=True),
        sa.Column("trouble", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("project", name=op.f("pk_sync_states")),
    )
    op.create_table(
        "tenants",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_tenants")),
        sa.UniqueConstraint("name", name=op.f("uq_tenants_name")),
    )
    op.create_table(
        "users",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("tenant", sa.Text(), nullable=False),
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("password_hash", sa.Text(), nullable=True),
        sa.Column("stamp", sa.Text(), nullable=False),
        sa.Column("disabled", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_users")),
        sa.UniqueConstraint("name", name=op.f("uq_users_name")),
    )
    op.create_table(
        "web_sessions",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("expires", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_web_sessions")),
    )
    op.create_table(
        "works",
        sa.Column("pk", sa.Integer(), nullable=False),
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("host", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("author", sa.Text(), nullable=True),
        sa.Column("language", sa.Text(), nullable=True),
        sa.Column("right_to_left", sa.Boolean(), nullable=False),
        sa.Column("description", sa.Text(), nullable=True),
        sa.Column("cover", sa.Text(), nullable=True),
        sa.Column("is_comic", sa.Boolean(), nullable=False),
        sa.Column("contents_url", sa.Text(), nullable=True),
        sa.Column("layout", sa.Text(), nullable=True),
        sa.Column("trail", sa.Text(), nullable=True),
        sa.Column("added_at", sa.Double(), nullable=False),
        sa.Column("changed_at", sa.Double(), nullable=False),
        sa.Column("checked_at", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_works")),
        sa.UniqueConstraint("project", "id", name=op.f("uq_works_project_id")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_works_project_host"), "works", ["project", "host"], unique=False)
    op.create_table(
        "book_files",
        sa.Column("work_pk", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["work_pk"], ["works.pk"], name=op.f("fk_book_files_work_pk"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("work_pk", "role", name=op.f("pk_book_files")),
    )
    op.create_table(
        "chapters",
        sa.Column("pk", sa.Integer(), nullable=False),
        sa.Column("work_pk", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("volume", sa.Text(), nullable=True),
        sa.Column("ordinal", sa.Integer(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.Column("listed", sa.Boolean(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=True),
        sa.Column("digest", sa.Text(), nullable=True),
        sa.Column("stored_at", sa.Double(), nullable=True),
        sa.Column("published", sa.Double(), nullable=True),
        sa.Column("next_url", sa.Text(), nullable=True),
        sa.Column("previous_url", sa.Text(), nullable=True),
        sa.Column("etag", sa.Text(), nullable=True),
        sa.Column("last_modified", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["work_pk"], ["works.pk"], name=op.f("fk_chapters_work_pk"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_chapters")),
        sa.UniqueConstraint("work_pk", "id", name=op.f("uq_chapters_work_pk_id")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_chapters_work_pk_ordinal_version"), "chapters", ["work_pk", "ordinal", "version"], unique=False
    )
    op.create_table(
        "checks",
        sa.Column("work_pk", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("due_at", sa.Double(), nullable=False),
        sa.Column("rhythm", sa.Text(), nullable=False),
        sa.Column("failure", sa.Text(), nullable=True),
        sa.Column("found_at", sa.Double(), nullable=True),
        sa.Column("found", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["work_pk"], ["works.pk"], name=op.f("fk_checks_work_pk"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("work_pk", name=op.f("pk_checks")),
    )
    op.create_table(
        "editions",
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("document", sa.Text(), nullable=False),
        sa.Column("work_pk", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("spine", sa.JSON(), nullable=False),
        sa.Column("made", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["work_pk"], ["works.pk"], name=op.f("fk_editions_work_pk"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("project", "document", name=op.f("pk_editions")),
    )
    op.create_table(
        "images",
        sa.Column("work_pk", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("referer", sa.Text(), nullable=False),
        sa.Column("hash", sa.Text(), nullable=True),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["work_pk"], ["works.pk"], name=op.f("fk_images_work_pk"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("work_pk", "id", name=op.f("pk_images")),
    )
    op.create_index(op.f("ix_images_hash"), "images", ["hash"], unique=False)
    op.create_table(
        "mailbox_files",
        sa.Column("mailbox", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["mailbox"], ["mailboxes.id"], name=op.f("fk_mailbox_files_mailbox"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("mailbox", "name", name=op.f("pk_mailbox_files")),
    )
    op.create_table(
        "placements",
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("reader", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("host", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("last_read", sa.Double(), nullable=False),
        sa.Column("work_pk", sa.Integer(), nullable=True),
        sa.Column("chapter", sa.Text(), nullable=True),
        sa.Column("rank", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["work_pk"], ["works.pk"], name=op.f("fk_placements_work_pk"), ondelete="SET NULL"),
        sa.PrimaryKeyConstraint("project", "reader", "key", name=op.f("pk_placements")),
    )
    op.create_index(
        op.f("ix_placements_project_reader_host"), "placements", ["project", "reader", "host"], unique=False
    )
    op.create_index(
        op.f("ix_placements_work_pk_reader_last_read"), "placements", ["work_pk", "reader", "last_read"], unique=False
    )
    op.create_table(
        "work_aliases",
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("alias", sa.Text(), nullable=False),
        sa.Column("work_pk", sa.Integer(), autoincrement=False, nullable=False),
        sa.ForeignKeyConstraint(["work_pk"], ["works.pk"], name=op.f("fk_work_aliases_work_pk"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("project", "alias", name=op.f("pk_work_aliases")),
    )
    op.create_index(op.f("ix_work_aliases_work_pk"), "work_aliases", ["work_pk"], unique=False)
    op.create_table(
        "chapter_keys",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("work_pk", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("chapter_pk", sa.Integer(), autoincrement=False, nullable=False),
        sa.ForeignKeyConstraint(
            ["chapter_pk"], ["chapters.pk"], name=op.f("fk_chapter_keys_chapter_pk"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["work_pk"], ["works.pk"], name=op.f("fk_chapter_keys_work_pk"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("key", "work_pk", name=op.f("pk_chapter_keys")),
    )
    op.create_index(op.f("ix_chapter_keys_chapter_pk"), "chapter_keys", ["chapter_pk"], unique=False)
    op.create_index(op.f("ix_chapter_keys_work_pk"), "chapter_keys", ["work_pk"], unique=False)
    op.create_table(
        "versions",
        sa.Column("chapter_pk", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("fetched_at", sa.Double(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("text_digest", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("words", sa.Integer(), nullable=False),
        sa.Column("is_stub", sa.Boolean(), nullable=False),
        sa.Column("html", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["chapter_pk"], ["chapters.pk"], name=op.f("fk_versions_chapter_pk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("chapter_pk", "number", name=op.f("pk_versions")),
    )
    op.create_table(
        "version_pages",
        sa.Column("chapter_pk", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("part", sa.Integer(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("content_type", sa.Text(), nullable=False),
        sa.Column("hash", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["chapter_pk", "number"],
            ["versions.chapter_pk", "versions.number"],
            name=op.f("fk_version_pages_chapter_pk"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("chapter_pk", "number", "part", name=op.f("pk_version_pages")),
    )
    op.create_index(op.f("ix_version_pages_hash"), "version_pages", ["hash"], unique=False)
