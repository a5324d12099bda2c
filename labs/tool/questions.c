/* Makes questions from the facts of a trace. The first choice given is the right one, and the
 * others are what a misunderstanding would predict. */
#include "labs/tool/questions.h"

#include <stdio.h>

#include "labs/tool/files.h"

#define SAY(field, ...) snprintf(q->field, sizeof q->field, "%.1000s", path_of(__VA_ARGS__).text)
#define CHOICE(...) add_choice(q, path_of(__VA_ARGS__).text)

static void add_choice(struct question *q, const char *text) {
  for (int i = 0; i < q->count; i++)
    if (strcmp(q->choices[i], text) == 0)
      return;
  if (q->count < MOST_CHOICES)
    snprintf(q->choices[q->count++], QUESTION_TEXT, "%.1000s", text);
}

/* The tasks from `first` on, as "a, b, c"; backwards if `stride` is -1. */
static struct path list(const struct quiz_tasks *tasks, int first, int stride) {
  struct path text = {"nothing"};
  for (int i = first; i >= 0 && i < tasks->count; i += stride)
    text = path_of("%s%s%s", i == first ? "" : text.text, i == first ? "" : ", ", tasks->at[i]);
  return text;
}

static struct path all(const struct quiz_tasks *tasks) {
  return list(tasks, 0, 1);
}

static const char *name_of(const struct quiz *quiz, int stream) {
  return stream >= 0 ? quiz->plan.streams[stream].name : "NULL";
}

/* One of the steps that `suits`, at random. Every plan has a step of each kind that is asked for.
 */
static int pick_step(struct quiz *quiz, bool (*suits)(const struct quiz *, int step)) {
  int chosen = 1;
  for (int step = 1, seen = 0; step <= quiz->facts.steps; step++)
    if (suits(quiz, step) && quiz_random(&quiz->random, ++seen) == 0)
      chosen = step;
  return chosen;
}

static bool emits_line(const struct quiz *quiz, int step) {
  return quiz->facts.at[step].stream == 0 && quiz->facts.at[step].emits;
}

static bool filters_before_others(const struct quiz *quiz, int step) {
  const struct quiz_step *at = &quiz->facts.at[step];
  return at->kind == STRM_TASK_ITEM && at->emits && at->before.count > 1 &&
         strcmp(at->before.at[1], at->pushes.at[0]) != 0;
}

static bool maps(const struct quiz *quiz, int step) {
  const struct quiz_step *at = &quiz->facts.at[step];
  return at->kind == STRM_TASK_ITEM && quiz->plan.streams[at->stream].role == QUIZ_MAP;
}

static bool closes_filter(const struct quiz *quiz, int step) {
  const struct quiz_step *at = &quiz->facts.at[step];
  return at->closes && at->kind == STRM_TASK_CLOSE && at->pushes.count > 0;
}

/* ---- The questions ---- */

static void ask_first_queue(struct quiz *quiz, struct question *q) {
  SAY(text, "Everything is connected, and strm_loop has not begun. What does the queue hold?");
  CHOICE("one call: %s", all(&quiz->facts.at[0].pushes).text);
  CHOICE("the pipeline, as one entry");
  CHOICE("the %d streams, in the order in which they were made", quiz->plan.count);
  CHOICE("nothing");
  SAY(why,
      "Set-up pushes only %s, when the producer is first connected. An entry is one call that "
      "is yet to be made. Filters and consumers get theirs later, one for each item.",
      all(&quiz->facts.at[0].pushes).text);
}

static void ask_pushes(struct quiz *quiz, struct question *q) {
  int step = pick_step(quiz, emits_line);
  struct quiz_step at = quiz->facts.at[step];
  SAY(text, "Step %d runs %s, which finds a whole line. What does it push?", step, at.task);
  SAY(why,
      "Step %d pushes %s. strm_emit pushes the start_func of each receiver, in the order "
      "connected, and then the callback that was named, for the reader itself.",
      step, all(&at.pushes).text);
  CHOICE("%s", all(&at.pushes).text);
  CHOICE("%s", list(&at.pushes, at.pushes.count - 1, -1).text);
  CHOICE("%s", list(&at.pushes, at.pushes.count - 1, 1).text);
  at.pushes.count--;
  CHOICE("%s", all(&at.pushes).text);
}

static void ask_next_exec(struct quiz *quiz, struct question *q) {
  int step = pick_step(quiz, filters_before_others);
  const struct quiz_step *at = &quiz->facts.at[step], *next = at + 1;
  SAY(text,
      "From fo to fi, the queue is: %s.\nThe first of these runs, and calls strm_emit. "
      "Which callback is called next?",
      all(&at->before).text);
  CHOICE("%s, once %s has returned", next->task, at->task);
  CHOICE("%s, from inside strm_emit", at->pushes.at[0]);
  CHOICE("%s, once %s has returned", at->pushes.at[0], at->task);
  CHOICE("whichever the I/O thread chooses");
  SAY(why,
      "strm_emit runs nothing. In step %d it pushes %s at fi, behind the rest. Step %d takes "
      "%s from fo, where it has waited since step %d.",
      step, all(&at->pushes).text, step + 1, next->task, next->pushed_in);
}

static void ask_queue_after(struct quiz *quiz, struct question *q) {
  int step = pick_step(quiz, filters_before_others);
  const struct quiz_step *at = &quiz->facts.at[step];
  SAY(text,
      "Before step %d the queue, from fo to fi, is: %s.\nThat step emits. What is the queue "
      "after it?",
      step, all(&at->before).text);
  CHOICE("%s", all(&at[1].before).text);
  CHOICE("%s, %s", all(&at->pushes).text, list(&at->before, 1, 1).text);
  CHOICE("%s", list(&at->before, 1, 1).text);
  CHOICE("%s, %s", all(&at->before).text, all(&at->pushes).text);
  SAY(why,
      "Step %d takes %s from fo, the oldest end, and pushes %s at fi, the newest. Filters and "
      "writers are queued just as producers are.",
      step, at->task, all(&at->pushes).text);
}

static void ask_data(struct quiz *quiz, struct question *q) {
  int step = pick_step(quiz, maps);
  const struct quiz_step *at = &quiz->facts.at[step];
  SAY(text, "Step %d calls map_recv(strm, data) for `upper`. What are `data` and `strm->data`?",
      step);
  CHOICE("`data` is a line; `strm->data` is the function str_toupper");
  CHOICE("`data` is the function str_toupper; `strm->data` is a line");
  CHOICE("both are the same line");
  CHOICE("`data` is the next stream; `strm->data` is a line");
  SAY(why,
      "This task was pushed in step %d, when %s emitted a line, and that line is the task's "
      "data. The stream's data was set once, when it was made. With a function there, one "
      "map_recv serves every map.",
      at->pushed_in, quiz->facts.at[at->pushed_in].task);
}

static void ask_links(struct quiz *quiz, struct question *q) {
  const int *dst = quiz->facts.dst, *nextd = quiz->facts.nextd;
  int elder = 1;
  while (elder + 1 < quiz->plan.count && nextd[elder] < 0)
    elder++;
  int source = quiz->plan.streams[elder].source;
  const char *format = "dst is %s, nextd is %s";
  SAY(text, "Where do `dst` and `nextd` of %s point?", name_of(quiz, elder));
  CHOICE(format, name_of(quiz, dst[elder]), name_of(quiz, nextd[elder]));
  CHOICE(format, name_of(quiz, nextd[elder]), name_of(quiz, dst[elder]));
  CHOICE(format, name_of(quiz, dst[elder]), "NULL");
  CHOICE(format, name_of(quiz, dst[elder]), name_of(quiz, source));
  SAY(why,
      "%s was connected to %s and then to %s, so those two are siblings, and nextd leads from "
      "one to the other. dst leads to a stream's own first receiver.",
      name_of(quiz, source), name_of(quiz, elder), name_of(quiz, nextd[elder]));
}

static void ask_eperm(struct quiz *quiz, struct question *q) {
  const struct quiz_step *at = &quiz->facts.at[1];
  SAY(text, "In step 1, epoll refuses the file with EPERM. What does %s do about it?", at->task);
  if (at->is_nowait)
    CHOICE("sets STRM_IO_NOWAIT in `flags`, and pushes %s at once", all(&at->pushes).text);
  CHOICE("fails: it has no permission to read the file");
  CHOICE("has the I/O thread read the file for it");
  CHOICE("sets STRM_IO_BFULL in `flags`, and waits");
  SAY(why,
      "A regular file is always ready, so epoll has nothing to watch. Step 1 pushes %s itself, "
      "and the flag tells later steps to do the same. The I/O thread pushes nothing in this run.",
      all(&at->pushes).text);
}

static void ask_close_func(struct quiz *quiz, struct question *q) {
  int step = pick_step(quiz, closes_filter);
  const struct quiz_step *at = &quiz->facts.at[step];
  const char *name = name_of(quiz, at->stream);
  SAY(text, "Step %d, %s, closes the source of %s. When would a close_func of %s run?",
      at->pushed_in, quiz->facts.at[at->pushed_in].task, name, name);
  CHOICE("in a task of its own, which comes to the front in step %d", step);
  CHOICE("at once, in step %d", at->pushed_in);
  CHOICE("after the last step, when strm_loop returns");
  CHOICE("after each item");
  SAY(why,
      "Step %d only pushes %s, behind the items that are still on their way. It runs in step "
      "%d, and pushes %s.",
      at->pushed_in, at->task, step, all(&at->pushes).text);
}

static void ask_end(struct quiz *quiz, struct question *q) {
  int steps = quiz->facts.steps, end_of_input = 1;
  while (end_of_input < steps && !quiz->facts.at[end_of_input].closes)
    end_of_input++;
  SAY(text,
      "Step %d meets the end of the file, and closes `in`. After which task does strm_loop "
      "return?",
      end_of_input);
  CHOICE("%s", quiz->facts.at[steps].task);
  CHOICE("%s", quiz->facts.at[end_of_input].task);
  for (int step = steps; step > end_of_input; step--)
    CHOICE("%s", quiz->facts.at[step].task);
  SAY(why,
      "The loop ends when nothing is queued and nothing is waited for. After step %d the queue "
      "is still %s. It is empty only after step %d, %s.",
      end_of_input, all(&quiz->facts.at[end_of_input + 1].before).text, steps,
      quiz->facts.at[steps].task);
}

static void ask_waker(struct quiz *quiz, struct question *q) {
  const struct quiz_facts *facts = &quiz->facts;
  SAY(text,
      "In a second run, a reader called `pipe` reads a pipe that is still empty. After step "
      "%d the queue is empty too. Then a line arrives. What happens?",
      facts->slept_after);
  if (facts->woken_by == REPLAY_BY_IO)
    CHOICE("the I/O thread pushes %s, and that push wakes the loop", facts->woken_for);
  CHOICE("the I/O thread calls %s itself", facts->woken_for);
  CHOICE("the loop, which has been trying read() over and over, gets the line");
  CHOICE("nothing: strm_loop returned when the queue was empty");
  SAY(why,
      "%d descriptor is waited for, so the loop sleeps on the queue's condition variable. The "
      "next push in the trace is %s, by the I/O thread, and every push signals.",
      (int)facts->waits, facts->woken_for);
}

bool question_make(struct quiz *quiz, size_t index, struct question *q) {
  static void (*const askers[])(struct quiz *, struct question *) = {
      ask_first_queue, ask_links, ask_eperm,      ask_pushes, ask_next_exec,
      ask_queue_after, ask_data,  ask_close_func, ask_end,    ask_waker};
  if (index >= sizeof askers / sizeof *askers)
    return false;
  struct question ordered = {0};
  askers[index](quiz, &ordered);
  *q = ordered;
  int turn = (int)quiz_random(&quiz->random, q->count);
  int stride = quiz_random(&quiz->random, 2) ? 1 : q->count - 1;
  for (int i = 0; i < q->count; i++)
    memcpy(q->choices[(turn + i * stride) % q->count], ordered.choices[i], QUESTION_TEXT);
  q->answer = turn;
  return true;
}
