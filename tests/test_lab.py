"""`patrec lab`, used in a browser as a student would use it."""

import contextlib
import os
import re
import socket
import subprocess
import time

import nbformat
import pytest

from patrec.practice.catalogue import find_kind
from tests.browser import page_confined_to
from tests.grader.course import command

OPEN = ".jp-NotebookPanel:not(.lm-mod-hidden, [style*='opacity: 0'])"  # the one in front
ON_OR_BACK_TO_THE_TOP = """view => {
    const was = view.scrollTop;
    view.scrollBy(0, 800);
    if (view.scrollTop == was) view.scrollTo(0, 0);
}"""
SLIDER = ".jp-OutputArea:has(.slider-help)"


def wait_for_link(server, log):
    for _ in range(1800):
        assert server.poll() is None, log.read_text("utf-8")
        if link := re.search(r"(http://127\.0\.0\.1:\d+)/\S*token=\w+\s", log.read_text("utf-8")):
            return link[1], link[0].strip()
        time.sleep(0.1)
    pytest.fail(log.read_text("utf-8"))


@pytest.fixture
def page(tmp_path):
    (tmp_path / "模式 识别").mkdir()
    with opened_by("lab", tmp_path, tmp_path / "模式 识别") as page:
        yield page


@contextlib.contextmanager
def opened_by(name, home, folder):
    """The page at the link that the command prints, for a user new to Jupyter."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = ["--no-browser", "--ip=127.0.0.1", "--port", port, "--ServerApp.port_retries=0"]
    options += ["--LabApp.extension_manager=readonly"]  # the usual one consults a registry
    own = {name: str(home / name) for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR")}
    log = home / "log"
    with log.open("w") as output:
        server = subprocess.Popen(
            command(name, *options), cwd=folder, env=os.environ | own, stdout=output, stderr=output
        )
    try:
        address, link = wait_for_link(server, log)
        with page_confined_to(address) as page:
            page.goto(link)
            yield page
    finally:
        server.terminate()
        server.wait()


def choose(page, menu, item):
    page.locator(".lm-MenuBar-item", has_text=menu).click()
    page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def scroll_to(page, selector):
    """JupyterLab draws only the cells that are near the screen."""
    target = page.locator(f"{OPEN} {selector}").first
    for _ in range(200):
        if target.is_visible():
            target.evaluate("part => part.scrollIntoView({block: 'center'})")
            return target
        page.locator(f"{OPEN} .jp-WindowedPanel-outer").evaluate(ON_OR_BACK_TO_THE_TOP)
        page.evaluate("new Promise(drawn => requestIdleCallback(drawn, {timeout: 2000}))")
        page.wait_for_timeout(200)
    pytest.fail(f"There is no {selector}.")


def wait_for_kernel(page):
    """A notebook calls itself idle before it has a kernel, when JupyterLab will run no cell."""
    is_idle = page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]")
    has_kernel = page.locator(".jp-Toolbar-kernelName:has-text('Python')")
    page.locator(OPEN).filter(has=is_idle).filter(has=has_kernel).wait_for()


def follow(page, name):
    page.locator(".lm-DockPanel-tabBar .lm-TabBar-tab", has_text="index.ipynb").click()
    page.locator(f"{OPEN} a[href*='{name}']").first.click()
    page.wait_for_selector(f".lm-TabBar-tab.jp-mod-current:has-text('{name}')")
    wait_for_kernel(page)


def test_it_opens_on_the_index_without_an_instructors_tools(page, tmp_path):
    page.wait_for_selector(f"{OPEN} h1:has-text('Pattern recognition')")
    wait_for_kernel(page)
    page.screenshot(path=tmp_path / "index.png")
    menus = page.locator(".lm-MenuBar-itemLabel").all_text_contents()
    assert "Run" in menus and "Nbgrader" not in menus
    assert not page.locator(".jp-Dialog, .Toastify__toast, :text-is('Validate')").count()
    assert page.request.get("/formgrader").status == 404
    printed = (tmp_path / "log").read_text("utf-8")
    assert "Keep this window open" in printed and "nbgrader" not in printed


def test_a_problem_is_answered_wrongly_and_rightly(page, tmp_path):
    follow(page, "practice.ipynb")
    for start in ("from patrec import practice", "practice.problem("):
        scroll_to(page, f".jp-CodeCell .cm-content:has-text('{start}')").click()
        page.keyboard.press("Control+Enter")
    page.wait_for_selector(f"{OPEN} .jp-OutputArea:has-text('batch perceptron') mjx-container")
    right = find_kind("batch_perceptron_step").draw(1).answer
    for answer, said in [(right | {"J": -right["J"]}, "never negative"), (right, "J: ✓ Right")]:
        scroll_to(page, ".jp-CodeCell .cm-content:has-text('problem.check(')").click()
        page.keyboard.press("Control+A")
        page.keyboard.insert_text(
            f"problem.check(M={answer['M']}, J={answer['J']}, a={answer['a']})"
        )
        page.keyboard.press("Control+Enter")
        verdict = page.locator(f"{OPEN} .jp-OutputArea:has-text('{said}')")
        verdict.wait_for()
        assert verdict.locator(".jp-OutputArea-output").count() == 1
        page.screenshot(path=tmp_path / f"practice {len(said)}.png")


@pytest.mark.slow
def test_a_lecture_runs_with_mathematics_a_slider_and_folded_solutions(page, tmp_path):
    follow(page, "05_fisher.ipynb")
    scroll_to(page, "mjx-container[display=true]")
    page.screenshot(path=tmp_path / "mathematics.png")
    scroll_to(page, f"{SLIDER}:has-text('run the lecture') img")
    page.locator(f"{OPEN} .jp-WindowedPanel-outer").evaluate("view => view.scrollTo(0, 0)")
    choose(page, "Run", "Run All Cells")

    solution = scroll_to(page, "details")
    formula = solution.locator("mjx-container[display=true]")
    formula.wait_for(state="attached")
    assert not formula.is_visible()
    assert solution.evaluate("part => getComputedStyle(part).marginBottom") != "0px"
    solution.locator("summary").click()
    formula.wait_for()
    page.screenshot(path=tmp_path / "solution.png")

    wait_for_kernel(page)
    assert not page.locator(
        "mjx-merror, [data-mime-type$='stderr'], [data-mime-type$='error']"
    ).count()
    page.locator(f"{OPEN} .jp-WindowedPanel-outer").evaluate("view => view.scrollTo(0, 0)")
    handle = scroll_to(page, ".widget-slider .noUi-handle")
    figure = page.locator(f"{OPEN} {SLIDER} img")
    before = figure.get_attribute("src")
    handle.press("ArrowRight")
    page.wait_for_selector(f"{SLIDER}:has-text('degrees = -80')")
    assert figure.get_attribute("src") != before
    page.screenshot(path=tmp_path / "slider.png")

    with page.expect_response(lambda r: r.request.method == "PUT" and "/contents/" in r.url) as put:
        choose(page, "File", "Save Notebook")
    cells = put.value.request.post_data_json["content"]["cells"]
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    assert [cell["execution_count"] for cell in code] == [*range(1, len(code) + 1)]
    assert not [o for c in code for o in c["outputs"] if "ename" in o or o.get("name") == "stderr"]


@pytest.mark.slow
def test_a_homeworks_last_cell_checks_unsaved_edits_after_a_rename(page, tmp_path):
    follow(page, "hw1.ipynb")
    choose(page, "File", "Rename Notebook…")
    page.locator(".jp-Dialog input").fill("我的 作业.ipynb")
    page.keyboard.press("Enter")
    page.wait_for_selector(".lm-TabBar-tab.jp-mod-current:has-text('我的 作业')")
    scroll_to(page, ".jp-CodeCell .cm-content:has-text('NotImplementedError')").click()
    page.keyboard.press("Control+A")
    page.keyboard.insert_text("typed_and_never_saved")
    scroll_to(page, ".cm-content:has-text('patrec.check(')").click()
    page.keyboard.press("Control+Enter")
    page.wait_for_selector(f"{OPEN} .jp-OutputArea-output:has-text('Checking 我的 作业')")
    output = page.locator(f"{OPEN} .jp-OutputArea-output:has-text('not answered')")
    text = output.inner_text()
    output.scroll_into_view_if_needed()
    page.screenshot(path=tmp_path / "check.png")
    assert "我的 作业.ipynb (hw1)" in text and "typed_and_never_saved" in text
    assert re.search(r"\b0 of \d+ pass", text)
    assert not page.locator(OPEN).get_by_text("Checking 我的 作业").count()


@pytest.mark.slow
def test_a_slider_leaves_its_picture_and_no_error_for_a_return_visit(page, tmp_path):
    code = (
        "from patrec import plots\nplots.slider(lambda n: plots.panels().plot([0, n]), n=[1, 2, 3])"
    )
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(
        notebook, next(tmp_path.rglob("notebooks/index.ipynb")).with_name("slider.ipynb")
    )
    page.goto("/lab/tree/notebooks/slider.ipynb")
    page.wait_for_selector(f"{OPEN} .cm-content:has-text('n=[1, 2, 3]')")
    wait_for_kernel(page)
    choose(page, "Run", "Run All Cells")
    page.wait_for_selector(f"{OPEN} {SLIDER}:has-text('n = 2')")
    scroll_to(page, ".widget-slider .noUi-handle").press("ArrowRight")
    page.wait_for_selector(f"{OPEN} {SLIDER}:has-text('n = 3')")
    with page.expect_response(lambda r: r.request.method == "PUT" and "/slider.ipynb" in r.url):
        choose(page, "File", "Save Notebook")
    with page.expect_response(lambda r: r.request.method == "DELETE"):
        choose(page, "Kernel", "Shut Down Kernel")

    page.reload()
    error = page.locator(OPEN).get_by_text("Error displaying widget")
    error.wait_for(state="attached")
    page.wait_for_selector(f"{OPEN} {SLIDER}:has-text('n = 3') img")
    page.screenshot(path=tmp_path / "return.png")
    assert not error.is_visible() and page.locator(f"{OPEN} .slider-help").is_visible()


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
