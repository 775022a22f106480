import pytest
from hypothesis import configuration, settings

from helpers import ROOT
from lightsout.design import LightsOut
from lightsout.design.export import netlists
from lightsout.toolchain import process, yosys

configuration.set_hypothesis_home_dir(ROOT / "build/cache/hypothesis")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _warm():
    process.warm(yosys.PROGRAM)


@pytest.fixture(scope="session")
def core():
    """The 5×5 core's netlist."""
    return netlists.elaborated(LightsOut())
