"""The first moments of `patrec lab`. Each test starts one of its own.

They cannot be in test_lab.py, which keeps a browser open: Playwright allows one to a thread.
"""

import pytest

from tests.test_lab import OPEN, opened_by, scroll_to, wait_for_kernel

SLOW_KERNEL = """
import asyncio
from jupyter_server.services.sessions.sessionmanager import SessionManager

SessionManager.start_kernel_for_session = lambda *_, **__: asyncio.sleep(3600)
"""


def test_it_opens_on_the_index_without_an_instructors_tools(tmp_path):
    (tmp_path / "模式 识别").mkdir()
    with opened_by("lab", tmp_path, tmp_path / "模式 识别") as page:
        page.wait_for_selector(f"{OPEN} h1:has-text('Pattern recognition')")
        wait_for_kernel(page)
        page.screenshot(path=tmp_path / "index.png")
        menus = page.locator(".lm-MenuBar-itemLabel").all_text_contents()
        assert "Run" in menus and "Nbgrader" not in menus
        assert not page.locator(".jp-Dialog, .Toastify__toast, :text-is('Validate')").count()
        assert page.request.get("/formgrader").status == 404
        printed = (tmp_path / "log").read_text("utf-8")
        assert "Keep this window open" in printed and "nbgrader" not in printed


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
