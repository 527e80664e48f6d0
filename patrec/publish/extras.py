"""Packages that only one command needs, and that are therefore not installed with the course."""

import sys

from autograder import UserError


def missing(need: str, requirements: str) -> UserError:
    """After the README's command, a plain `pip install` would put them in another Python."""
    install = f'python -m pip --python "{sys.executable}" install {requirements}'
    return UserError(f"{need} Run:\n{install}")
