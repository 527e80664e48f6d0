"""Find the lectures that the command names."""

from pathlib import Path

from autograder import UserError
from patrec.practice.papers import lecture_numbers
from patrec.publish.lectures import lectures_in


def chosen_lectures(course: Path, names: list[str]) -> list[Path]:
    """Those that are named by number, range or file name. With no name, all."""
    lectures = lectures_in(course)
    if not lectures:
        raise UserError("There are no lectures here. Go to a course folder, or run `patrec init`.")
    return sorted({path for name in names for path in _named(name, lectures)}) or lectures


def _named(name: str, lectures: list[Path]) -> list[Path]:
    if named := [path for path in lectures if Path(name).name in (path.stem, path.name)]:
        return named
    try:
        wanted = lecture_numbers(name.strip(","))
    except ValueError:
        wanted = []
    prefixes = {path: path.stem.partition("_")[0] for path in lectures}
    numbers = {path: int(prefix) for path, prefix in prefixes.items() if prefix.isdecimal()}
    missing = [number for number in wanted if number not in numbers.values()]
    if missing or not wanted:
        raise UserError(
            f"There is no lecture {missing[0] if missing else name} in notebooks/, which has "
            f"{lectures[0].stem} to {lectures[-1].stem}. Give a number, a range such as 1-8, "
            "or a notebook's name."
        )
    return [path for path, number in numbers.items() if number in wanted]
