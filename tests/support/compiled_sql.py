"""SQLAlchemy compiles each statement once for each engine, and the tests open thousands of libraries."""

from sqlalchemy import Engine, event


class _ByDialectName(dict):
    """SQLAlchemy's keys begin with the engine's own dialect object."""

    def get(self, key, default=None):
        return super().get((key[0].name, *key[1:]), default)

    def __setitem__(self, key, compiled):
        super().__setitem__((key[0].name, *key[1:]), compiled)


def share_between_libraries():
    compiled = _ByDialectName()

    @event.listens_for(Engine, "engine_connect")
    def use_shared(connection):
        connection.execution_options(compiled_cache=compiled)
