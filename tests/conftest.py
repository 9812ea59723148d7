import pytest
from threadpoolctl import threadpool_limits

from support import write_study


@pytest.fixture(scope="session", autouse=True)
def one_blas_thread():
    with threadpool_limits(1):
        yield


@pytest.fixture
def study(tmp_path):
    return write_study(tmp_path)
