"""Each lecture's problems cover it, and each of its questions and exercises can be answered."""

import re
from itertools import pairwise
from pathlib import Path

import nbformat
import pytest

from patrec import practice
from patrec.authoring import library, outputs
from patrec.practice import catalogue
from patrec.practice.functions import Function
from patrec.practice.problems import Key
from tests.practice.drawn import assert_well_written, draws, named_mistakes, rounded, texts_of

LECTURES = catalogue.lectures()
every_lecture = pytest.mark.parametrize("lecture", LECTURES, ids=lambda n: LECTURES[n].stem)


def cells_of(lecture):
    return nbformat.read(LECTURES[lecture], as_version=4).cells


def prose(lecture):
    return "\n".join(cell.source for cell in cells_of(lecture) if cell.cell_type == "markdown")


def is_answer(cell):
    return "answer" in cell.metadata.get("tags", [])


def parts_asked(cell):
    return re.findall(r"(\w+)=", cell.source.rpartition(".check(")[2])


def test_every_lecture_has_practice():
    assert [path.name for path in LECTURES.values()] == [p.name for p in library.lecture_paths()]


def test_the_bank_has_a_hundred_kinds():
    assert sum(len(catalogue.kinds_of(lecture)) for lecture in LECTURES) >= 100


def test_names_and_titles_are_not_repeated():
    kinds = [kind for lecture in LECTURES for kind in catalogue.kinds_of(lecture)]
    assert len({kind.name for kind in kinds}) == len({kind.title for kind in kinds}) == len(kinds)


@every_lecture
def test_kinds_cover_every_box_and_name_their_sections(lecture):
    kinds = catalogue.kinds_of(lecture)
    assert len(kinds) >= 3
    boxes = re.findall(r"^> \*\*Algorithm (\d+\.\d+)", prose(lecture), re.MULTILINE)
    assert {box for kind in kinds if not kind.concept for box in kind.boxes} == set(boxes)
    headings = re.findall("^##+ (.*)", prose(lecture), re.MULTILINE)
    assert {kind.section for kind in kinds} <= set(headings)
    cited = {kind.draw(seed).section for kind in kinds if kind.concept for seed in range(60)}
    assert cited <= set(headings) - catalogue.optional_sections(lecture)


@every_lecture
def test_concepts_are_sound_and_calculations_are_verified(lecture):
    verifications = Path(__file__).with_name(f"test_{LECTURES[lecture].stem[3:]}.py")
    for kind in catalogue.kinds_of(lecture):
        if kind.concept:
            draws(kind.name)
        else:
            assert f'draws("{kind.name}")' in verifications.read_text(encoding="utf-8")


@every_lecture
def test_each_question_has_its_answer_cell_and_key(lecture):
    keys, asked = catalogue.keys_of(lecture, "QUESTIONS"), []
    for cell, following in pairwise(cells_of(lecture)):
        if match := re.match(rf"\*\*Check yourself {lecture}\.(\d+)\.\*\*", cell.source):
            asked.append(int(match[1]))
            assert is_answer(following) and f'question("{lecture}.{match[1]}")' in following.source
            assert parts_asked(following) == list(keys[asked[-1]].answer)
            assert keys[asked[-1]].why
    assert len(asked) >= 3 and asked == list(keys) == list(range(1, len(asked) + 1))


@every_lecture
def test_a_section_with_a_worked_example_ends_with_a_question(lecture):
    taught = prose(lecture).partition("\n## Summary")[0].partition("\n## Where it fails")[0]
    for section in taught.split("\n## "):
        assert "**Check yourself" in section or "**Worked example" not in section, section[:50]


@every_lecture
def test_each_exercise_can_be_answered(lecture):
    cells, keys, checked = cells_of(lecture), catalogue.keys_of(lecture, "EXERCISES"), []
    for i, cell in enumerate(cells):
        if not (match := re.match(r"\*\*Exercise (\d+) \(([a-z ]+)\)", cell.source)):
            continue
        call = f'practice.exercise("{lecture}.{match[1]}").check('
        if call in cells[i + 1].source:
            answer, solution, key = cells[i + 1], cells[i + 2], keys[int(match[1])]
            checked.append(int(match[1]))
            assert parts_asked(answer) == list(key.answer) and key.hints
            assert call in solution.source, "the solution must pass its own check"
            assert (match[2] == "code") == any(isinstance(part, Function) for part in key.parts)
        else:
            hint, answer, solution = cells[i + 1 : i + 4]
            assert match[2] in ("proof", "think"), cell.source[:50]
            assert "<summary>Hint" in hint.source and "**Mark yourself.**" in solution.source
        assert is_answer(answer) and "<summary>Solution" in solution.source
    assert checked == list(keys)


@every_lecture
def test_an_untouched_lecture_says_that_it_is_not_answered(lecture):
    cells = cells_of(lecture)
    for cell in filter(is_answer, cells):
        if cell.cell_type == "code":
            [said] = outputs.shown_markdown(cell)
            assert "not answered yet" in said
    [drawing] = [cell for cell in cells if "practice" in cell.metadata.get("tags", [])]
    name, seed = re.search(r'practice\.problem\("(\w+)", seed=(\d+)', drawing.source).groups()
    current = catalogue.find_kind(name).draw(int(seed)).markdown()
    assert outputs.shown_markdown(drawing) == [current], "run python -m patrec.authoring --force"
    assert drawing.outputs[0].text.strip() == str(practice.kinds(lecture))


@every_lecture
@pytest.mark.parametrize("group", ["QUESTIONS", "EXERCISES"])
def test_keys_accept_their_answers_and_name_their_mistakes(lecture, group):
    for key in catalogue.keys_of(lecture, group).values():
        functions = [part for part in key.parts if isinstance(part, Function)]
        plain = Key(parts=[part for part in key.parts if not isinstance(part, Function)])
        assert key.judge(key.answer | {name: rounded(x) for name, x in plain.answer.items()})
        assert_well_written([*key.hints, key.why, *texts_of(plain)])
        named_mistakes(plain)
        for part in functions:
            assert len(part.cases) >= 3
            for sentence, mistaken in part.mistakes.items():
                assert part.judge(mistaken).sentence == sentence
            for arguments in part.cases.values():
                constant = part.answer(*arguments)
                assert part.judge(lambda *_, c=constant: c).status == "wrong"
