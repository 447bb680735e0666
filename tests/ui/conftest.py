import pytest

from tests.ui.appliance import Appliance


@pytest.fixture
def appliance(tmp_path):
    appliance = Appliance(tmp_path)
    yield appliance
    appliance.window.native.rotation = 0
    appliance.switch_off()
