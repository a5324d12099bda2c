/* Puts the quiz to a student, or prints its key. */
#include "labs/tool/quiz.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "labs/tool/questions.h"
#include "strm_buffer.h"

enum {
  WIDTH = 92,
  NO_ANSWER = -1,
};

/* Prints `lead` and then `text`, folded between words and indented to match. */
static void print_folded(const char *lead, const char *text) {
  int indent = printf("%s", lead), column = indent;
  while (*text != '\0') {
    int length = (int)strcspn(text, " \n");
    if (column > indent && (column + 1 + length > WIDTH || text[-1] == '\n'))
      column = printf("\n%*s", indent, "") - 1;
    column += printf("%s%.*s", column > indent ? " " : "", length, text);
    text += length + (text[length] != '\0');
  }
  putchar('\n');
}

static void print_plan(const struct quiz_plan *plan, uint64_t seed) {
  printf("Quiz %" PRIu64 ". A regular file holds these lines:", seed);
  for (const char *line = plan->input; *line != '\0'; line = strchr(line, '\n') + 1)
    printf(" %.*s", (int)strcspn(line, "\n"), line);
  puts("\n\nThe streams, in the order in which they are made and connected:\n");
  for (int i = 0; i < plan->count; i++)
    printf("  %6s %s %-7s %s\n", i > 0 ? plan->streams[plan->streams[i].source].name : "",
           i > 0 ? "->" : "  ", plan->streams[i].name, quiz_describe(plan->streams[i].role));
  puts("\nA task is written callback(stream). A step is one task run, counted from 1.");
}

static void print_question(size_t index, const struct question *q) {
  char lead[32];
  snprintf(lead, sizeof lead, "%2zu. ", index + 1);
  putchar('\n');
  print_folded(lead, q->text);
  for (int i = 0; i < q->count; i++) {
    snprintf(lead, sizeof lead, "      %c) ", 'a' + i);
    print_folded(lead, q->choices[i]);
  }
}

/* Returns the one letter in `line`, so "B", "(b)" and "3. b" all do; 0 if there is not just one. */
static int only_letter(const char *line, size_t length) {
  int letter = 0;
  for (size_t i = 0; i < length; i++) {
    if (isalpha((unsigned char)line[i]) && letter != 0)
      return 0;
    if (isalpha((unsigned char)line[i]))
      letter = tolower((unsigned char)line[i]);
  }
  return letter;
}

/* Passes over empty lines. Anything else that is no choice is asked again on a terminal. In a file
 * it is wrong, since the next line belongs to the next question. */
static int read_answer(int count) {
  char *line = NULL;
  size_t capacity = 0;
  int answer = NO_ANSWER;
  for (ssize_t length; answer == NO_ANSWER;) {
    if (isatty(STDIN_FILENO))
      printf("    Your answer (a-%c): ", 'a' + count - 1);
    fflush(stdout);
    if ((length = getline(&line, &capacity, stdin)) < 0)
      break;
    int choice = only_letter(line, length) - 'a';
    if (choice >= 0 && choice < count)
      answer = choice;
    else if (!isatty(STDIN_FILENO) && strspn(line, " \t\r\n") < (size_t)length)
      answer = count;
  }
  free(line);
  return answer;
}

/* Returns whether the student had it right. */
static bool hear_answer(const struct question *q) {
  int answer = read_answer(q->count);
  if (answer == q->answer)
    puts("    Right.");
  else if (answer == NO_ANSWER)
    puts("    No answer.");
  else
    printf("    %s; it is %c.\n", answer < q->count ? "No" : "That is not one of the letters",
           'a' + q->answer);
  if (answer != q->answer && answer != NO_ANSWER)
    print_folded("    ", q->why);
  return answer == q->answer;
}

int quiz_ask(uint64_t seed, bool prints_key) {
  struct quiz *quiz = strm_allocate(sizeof *quiz);
  quiz->plan = quiz_plan_for(seed);
  quiz->random = ~seed;
  if (quiz_find_facts(&quiz->facts, seed) != 0) {
    free(quiz);
    return EXIT_FAILURE;
  }
  print_plan(&quiz->plan, seed);
  char key[64] = "";
  size_t asked = 0, right = 0;
  for (struct question q; question_make(quiz, asked, &q); asked++) {
    print_question(asked, &q);
    if (prints_key) {
      printf("    Answer: %c\n", 'a' + q.answer);
      print_folded("    ", q.why);
    }
    right += prints_key || hear_answer(&q);
    key[2 * asked] = ' ';
    key[2 * asked + 1] = (char)('a' + q.answer);
  }
  if (prints_key)
    printf("\nKey:%s\n", key);
  else
    printf("\n%zu of %zu right, in quiz %" PRIu64 ".\n", right, asked, seed);
  free(quiz);
  return right == asked ? EXIT_SUCCESS : EXIT_FAILURE;
}
