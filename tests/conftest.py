from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of public corpora and Moses outputs beside the checkout."""
    if not (SHARED / "data").is_dir():
        pytest.skip("the public test data in ../shared is absent")
    return SHARED
