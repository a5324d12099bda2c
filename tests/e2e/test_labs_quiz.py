"""The quiz: its seeds, its marking, and its key held against a trace of the same pipeline."""
import collections
import re

import pytest

from course import strm_lab
from support import PLAIN


def with_answers(seed, **options):
    return strm_lab("quiz", "--seed", seed, "--answers", **options)


def key_of(text):
    return text.splitlines()[-1].split()[1:]


def questions_of(text):
    """(question, right choice) pairs, each on one line."""
    for block in re.split(r"^ ?\d+\. ", text, flags=re.M)[1:]:
        asked, letter = re.match(r"(.*)\n    Answer: (.)", block, re.S).groups()
        question, *choices = [" ".join(part.split()) for part in re.split(r"\n {6}\w\) ", asked)]
        assert len(set(choices)) == len(choices) >= 2
        yield question, choices[ord(letter) - ord("a")]


def test_a_seed_gives_the_same_quiz_whatever_the_build_or_engine(build):
    assert with_answers(42, build=build, env={"STRM_ENGINE": "fast"}) == with_answers(42)


def test_seeds_differ_in_their_questions_and_no_letter_is_a_good_guess():
    quizzes = [with_answers(seed) for seed in range(40)]
    assert len({tuple(questions_of(quiz)) for quiz in quizzes}) == 40
    assert len({tuple(key_of(quiz)) for quiz in quizzes}) == 40
    letters = collections.Counter(letter for quiz in quizzes for letter in key_of(quiz))
    assert max(letters.values()) < 0.35 * letters.total()


def test_the_key_gets_full_marks_and_a_wrong_answer_is_explained(build):
    def take(answers, status):
        return strm_lab("quiz", "--seed", 7, build=build, input=answers.encode(), status=status)
    key = key_of(with_answers(7))
    assert "10 of 10 right" in take("\ufeff" + "\r\n".join(key).upper(), 0)
    right, key[4] = key[4], "a" if key[4] != "a" else "b"
    marked = take("\n".join(key), 1)
    assert "9 of 10 right" in marked
    assert re.search(rf"No; it is {right}\.\s+strm_emit runs nothing\. In step \d+ it", marked)
    unanswered = take("", 1)
    assert "0 of 10 right" in unanswered and "runs nothing" not in unanswered


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 2015, 2**64 - 1])
def test_the_key_agrees_with_a_trace(seed, tmp_path):
    trace = tmp_path / "quiz.trace"
    PLAIN.run("strm", "quiz-run", "--seed", seed, env={"STRM_TRACE": str(trace)})
    queue, queues, pushes, ran, names = [], {}, collections.defaultdict(list), [], {}
    for event in PLAIN.events(trace):
        if event["ev"] == "name":
            names[event["stream"]] = event["text"]
        elif event["ev"] == "push":
            queue.append(f"{event['func']}({names[event['stream']]})")
            pushes[len(ran)].append(queue[-1])
        elif event["ev"] == "exec":
            queues[len(ran)] = ", ".join(queue)
            ran.append(queue.pop(0))
        elif event["ev"] == "loop_end":
            break

    def step_in(question):
        return int(re.search(r"[Ss]tep (\d+)", question)[1])
    first, _, _, pushed, called, after, _, _, last, _ = questions_of(with_answers(seed))
    assert first[1] == f"one call: {queues[0]}"
    assert pushed[1] == ", ".join(pushes[step_in(pushed[0])])
    shown = re.search(r"the queue is: (.*?)\. ", called[0])[1]
    assert shown in queues.values() and called[1].startswith(shown.split(", ")[1] + ", once")
    assert after[1] == queues[step_in(after[0])]
    assert last[1] == ran[-1]
