import logging

import pytest
from transformers import logging as transformers_logging

from consensum.backends.hub import silence_transformers


def get_settings():
    return transformers_logging.get_logger().level, transformers_logging.is_progress_bar_enabled()


def apply_settings(level, has_progress_bar):
    transformers_logging.set_verbosity(level)
    if has_progress_bar:
        transformers_logging.enable_progress_bar()
    else:
        transformers_logging.disable_progress_bar()


@pytest.fixture(params=[True, False])
def host_settings(request):
    original_settings = get_settings()
    apply_settings(level=logging.INFO, has_progress_bar=request.param)
    yield get_settings()
    apply_settings(*original_settings)


def test_silence_transformers_restores_the_host_settings(host_settings):
    with silence_transformers():
        assert get_settings() == (logging.ERROR, False)
    assert get_settings() == host_settings


def test_silence_transformers_restores_the_host_settings_after_an_error(host_settings):
    with pytest.raises(RuntimeError), silence_transformers():
        raise RuntimeError
    assert get_settings() == host_settings
