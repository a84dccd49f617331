import importlib
import pkgutil

import serialist
from serialist.model.patterns import lazy_pattern


def test_every_pattern_compiles():
    names = [module.name for module in pkgutil.walk_packages(serialist.__path__, "serialist.")]
    modules = [importlib.import_module(name) for name in names if ".migrations." not in name and "__main__" not in name]
    values = [value for module in modules for value in vars(module).values()]
    values += [inner for value in values if type(value) is dict for inner in value.values()]
    kind = type(lazy_pattern(""))
    assert len([value.groups for value in values if type(value) is kind]) > 100
