"""Serve the marking page to the person who started it, and to nobody else."""

import contextlib
import logging
import mimetypes
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable, Iterator
from importlib import resources
from typing import Any

import waitress
from flask import Flask, Response, redirect, request
from werkzeug.exceptions import Forbidden, HTTPException

from autograder.core.course import Course
from autograder.core.errors import UserError
from autograder.core.limits import MB
from autograder.homework.master import load
from autograder.pages.rendering import STYLE, templates
from autograder.store import gradebook
from autograder.workflows.book import opened
from autograder.workflows.marking import routes
from autograder.workflows.marking.desk import Desk, Gone, Overtaken
from autograder.workflows.marking.entries import Refused

HOST = "127.0.0.1"
HEADERS = {
    # Styles within tags are allowed, since formulas need them. markup.py limits what they may set.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' data:; "
        "style-src 'self'; style-src-attr 'unsafe-inline'; form-action 'none'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
log = logging.getLogger(__name__)


class Door:
    """Whoever comes with the token is given it as a cookie, which all else then needs."""

    def __init__(self, port: int) -> None:
        self.token, self.cookie = secrets.token_hex(24), f"patrec-{port}"
        # Other users of a machine can read a browser's command line, so this opens it only once.
        self.ticket = secrets.token_hex(24)

    def check(self) -> Any:
        # Another site's name can be pointed at this machine, and would then be the same origin.
        if request.host.partition(":")[0] not in (HOST, "localhost"):
            raise Forbidden("Use the address that `patrec mark` printed.")
        if request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin"):
            raise Forbidden("Another site led here. Paste the address into the browser yourself.")
        if request.method == "POST" and request.origin != request.host_url.rstrip("/"):
            raise Forbidden("Only the marking page itself can change a mark.")
        if "token" in request.args and self._admits(request.args["token"]):
            response = redirect("/")
            response.set_cookie(self.cookie, self.token, httponly=True, samesite="Strict")
            return response
        if not _is_same(request.cookies.get(self.cookie, ""), self.token):
            raise Forbidden("Open the whole address that `patrec mark` printed, with its token.")
        return None

    def _admits(self, offered: str) -> bool:
        if _is_same(offered, self.ticket):
            self.ticket = self.token
            return True
        return _is_same(offered, self.token)


def _is_same(offered: str, secret: str) -> bool:
    return secrets.compare_digest(offered.encode(errors="replace"), secret.encode())


def serve_marking(
    course: Course, homework: str, port: int, opens_browser: bool, announce: Callable[[str], None]
) -> None:
    """Until Ctrl+C. With port 0 the system picks one. `announce` is given the address."""
    with open_desk(course, homework) as desk, _listening(port) as listener:
        port = listener.getsockname()[1]
        door = Door(port)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a PDF's pages come at once
        server = waitress.create_server(
            application(desk, door), sockets=[listener], max_request_body_size=MB
        )
        announce(f"http://{HOST}:{port}/?token={door.token}")
        if opens_browser:
            # A browser in the terminal would keep this from returning.
            address = f"http://{HOST}:{port}/?token={door.ticket}"
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.run()


@contextlib.contextmanager
def open_desk(course: Course, homework: str) -> Iterator[Desk]:
    with opened(course, load(course, homework).outline) as book:
        if not book.ledger.history.students:
            raise UserError(f"There is nothing to mark yet. Run `patrec grade {homework} INPUT`.")
    with gradebook.connected(course) as session:
        yield Desk(course, homework, session)


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        raise UserError(
            f"Cannot use port {port}: {error.strerror}. Choose another, or leave out --port."
        ) from error


def application(desk: Desk, door: Door) -> Flask:
    # Windows's registry may call a script plain text, and a browser would then refuse to run it.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(__name__, static_folder=str(resources.files("autograder.pages") / "static"))
    app.before_request(door.check)
    app.after_request(_with_headers)
    app.register_error_handler(Exception, _refusal)
    app.add_url_rule("/page.css", "style", lambda: Response(STYLE, mimetype="text/css"))
    app.register_blueprint(routes.blueprint(desk))
    return app


def _with_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    return response


def _refusal(error: Exception) -> tuple[Any, int]:
    """The script goes by the status: 409 is overtaken, 422 refused, and it retries others."""
    match error:
        case HTTPException():
            message, status = error.description, error.code or 500
        case Overtaken() | Gone():
            message, status = str(error), 409
        case Refused():
            message, status = str(error), 422
        case UserError() | OSError():
            message, status = str(error), 503
        case _:
            log.error("The marking page failed.", exc_info=error)
            message, status = "patrec failed. The cause is in patrec.log.", 500
    if request.method == "POST":
        return {"error": message}, status
    return templates.get_template("marking/error.html").render(message=message), status
