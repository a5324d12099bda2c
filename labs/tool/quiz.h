/* The quiz: questions about a generated pipeline, with answers taken from a trace of its run. */
#ifndef STRM_LAB_QUIZ_H
#define STRM_LAB_QUIZ_H

#include <stdbool.h>
#include <stdint.h>

/* Asks the seed's questions on standard input, or prints them with their key.
 * Returns the exit status, which is 0 unless an answer was wrong or missing. */
int quiz_ask(uint64_t seed, bool prints_key);

#endif
