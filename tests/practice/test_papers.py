from collections import Counter

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from patrec import practice
from patrec.authoring import outputs
from patrec.paths import COURSE
from patrec.practice import catalogue, papers

EVERY = list(catalogue.lectures())


@given(st.sets(st.sampled_from(EVERY), min_size=1, max_size=6), st.integers(0, 10**6))
def test_a_mixed_set_is_balanced_and_can_be_drawn_again(lectures, seed):
    paper = practice.mixed_set(lectures, 2 * len(lectures), seed)
    assert Counter(item.lecture for item in paper.items) == dict.fromkeys(lectures, 2)
    assert len({problem.kind for problem in paper}) == len(paper)
    assert str(paper) == str(practice.mixed_set(lectures, len(paper), seed))


@given(st.integers(15, 30), st.integers(0, 10**6))
def test_a_mock_exam_fills_its_time(minutes, seed):
    used = [item.kind for item in practice.mock_exam(6, minutes, seed).items]
    left = minutes - sum(kind.minutes for kind in used)
    unused = [kind for kind in catalogue.kinds_of(6) if kind not in used]
    assert 0 <= left < min((k.minutes for k in unused if k.name != "relaxation_step"), default=99)
    assert "relaxation_step" in [kind.name for kind in unused]  # it is taught under Going further


def test_marking_gives_points_for_parts_and_names_the_sections_to_reread():
    paper = practice.mixed_set(6, len(practice.kinds(6)) - 1, seed=1)
    assert "not answered yet" in str(paper.mark())
    for number, problem in enumerate(paper, start=1):
        wrong = {"a": [9, 9, 9]} if problem.kind == "fixed_increment" else {}
        paper.answer(number, **problem.answer | wrong)
    marks = paper.mark()
    assert marks.points == marks.total - 5
    advice = str(marks).partition("Read these sections again")[2]
    assert advice.count("](") == 1
    assert "(06_perceptron.ipynb#Learning-from-one-mistake-at-a-time)" in advice


def test_a_question_on_a_concept_names_its_own_section():
    papers = (practice.mixed_set(6, len(practice.kinds(6)) - 1, seed) for seed in range(12))
    concepts = [item for paper in papers for item in paper.items if item.kind.concept]
    cited = {item.problem.text.split()[2]: item.where_taught() for item in concepts}
    assert cited["has"].endswith("#Where-it-fails)")  # The perceptron has run for ...
    assert cited["stops"].endswith("#Learning-from-one-mistake-at-a-time)")


def test_late_answers_are_counted_apart(monkeypatch):
    paper = practice.mock_exam(6, 30, seed=1)
    paper.answer(1, **paper[1].answer)
    monkeypatch.setattr(papers.time, "time", lambda: paper.started + 31 * 60)
    paper.answer(1, **paper[1].answer)  # the same cell, run again
    paper.answer(2, **paper[2].answer)
    first, second = (item.kind.minutes for item in paper.items[:2])
    assert paper.mark().points == first
    assert f"after the time limit, it is {first + second}." in str(paper.mark())
    assert "over" in str(paper.time_left())


@pytest.mark.parametrize("written", ["3, 5-7", " 3，5 – 7", [7, 6, 5, 3]])
def test_ways_to_name_lectures(written):
    assert papers.lecture_numbers(written) == [3, 5, 6, 7]


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: practice.mixed_set("8-3"), "Name the lectures"),
        (lambda: practice.mixed_set([]), "Name the lectures"),
        (lambda: practice.mixed_set("99"), "no lecture 99"),
        (lambda: practice.mixed_set(6, problems=50), "Ask for fewer"),
        (lambda: practice.mock_exam(6, minutes=1), "can last from"),
        (lambda: practice.mock_exam(6, minutes="long"), "whole number"),
        (lambda: practice.mixed_set(6, 2).answer(0), "from 1 to 2"),
    ],
)
def test_an_impossible_paper_says_why(call, said):
    with pytest.raises((ValueError, IndexError), match=said):
        call()


def test_the_practice_notebook_runs_untouched_and_shows_each_thing_once():
    notebook = nbformat.read(COURSE / "notebooks/practice.ipynb", as_version=4)
    assert outputs.execute(notebook) == []
    shown = [outputs.shown_markdown(cell) for cell in notebook.cells]
    assert max(map(len, shown)) == 1
    assert sum("not answered yet" in text for texts in shown for text in texts) == 3
