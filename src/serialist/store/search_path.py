"""Whether PostgreSQL's search path leads to the library, or to a place for a new one."""

from sqlalchemy import text

from serialist.model.errors import StorageError
from serialist.store.schema import VERSION_TABLE
from serialist.store.transaction import Tx

_LAST_TO_IGNORE_IT = "0004"
"""Up to this revision, a library went to the default schema whatever its URL said."""
_SURVEY = text(
    "SELECT to_regclass(:stamp) IS NOT NULL, has_schema_privilege(current_schema(), 'CREATE'), "
    "current_setting('search_path')"
)
_OWN_ELSEWHERE = text(
    "SELECT schemaname FROM pg_tables "
    "WHERE tablename = :stamp AND tableowner = current_user AND schemaname IN ('public', current_user)"
)


def require_usable(tx: Tx, name: str) -> None:
    has_library, may_create, path = tx.sql.execute(_SURVEY, {"stamp": VERSION_TABLE}).one()
    if has_library:
        return
    for schema in tx.sql.scalars(_OWN_ELSEWHERE, {"stamp": VERSION_TABLE}).all():
        quoted = tx.sql.dialect.identifier_preparer.quote_schema(schema)
        if tx.sql.exec_driver_sql(f"SELECT * FROM {quoted}.{VERSION_TABLE}").scalar_one() <= _LAST_TO_IGNORE_IT:
            raise StorageError(
                f"{name} has a library in the schema {schema}, which the search path ({path}) leaves out. "
                "Take search_path out of the URL to open it."
            )
    if not may_create:
        raise StorageError(
            f"{name} has no schema on its search path ({path}) in which this user may create tables. "
            "Create the schema, or grant CREATE on it."
        )
