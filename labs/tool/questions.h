/* The quiz's questions. Each aims at one thing that readers of the 2015 code get wrong. */
#ifndef STRM_LAB_QUESTIONS_H
#define STRM_LAB_QUESTIONS_H

#include "labs/tool/quiz_facts.h"

enum {
  MOST_CHOICES = 4,
  QUESTION_TEXT = 1024,
};

struct question {
  char text[QUESTION_TEXT];
  char choices[MOST_CHOICES][QUESTION_TEXT];
  int count, answer;
  char why[QUESTION_TEXT]; /* from the trace */
};

struct quiz {
  struct quiz_plan plan;
  struct quiz_facts facts;
  uint64_t random;
};

/* Makes question `index`, from 0, with its choices shuffled. Returns false after the last. */
bool question_make(struct quiz *quiz, size_t index, struct question *question);

#endif
