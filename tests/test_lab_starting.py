"""`patrec lab` before its kernel is up.

This cannot be in test_lab.py, which keeps a browser open: Playwright allows one to a thread.
"""

import pytest

from tests.test_lab import OPEN, opened_by, scroll_to

SLOW_KERNEL = """
import asyncio
from jupyter_server.services.sessions.sessionmanager import SessionManager

SessionManager.start_kernel_for_session = lambda *_, **__: asyncio.sleep(3600)
"""


@pytest.mark.slow
def test_a_cell_that_is_run_before_there_is_a_kernel_is_not_dropped_in_silence(tmp_path):
    (tmp_path / "JUPYTER_CONFIG_DIR").mkdir()
    (tmp_path / "JUPYTER_CONFIG_DIR/jupyter_server_config.py").write_text(SLOW_KERNEL)
    with opened_by("lab", tmp_path, tmp_path) as page:
        page.locator(f"{OPEN} a[href*='06_perceptron']").first.click()
        page.wait_for_selector(".lm-TabBar-tab.jp-mod-current:has-text('06_perceptron')")
        scroll_to(page, ".jp-CodeCell .cm-content").click()
        page.keyboard.press("Shift+Enter")
        assert "initializing" in page.locator(".Toastify__toast").inner_text()
