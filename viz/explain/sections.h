/* The sections of an explanation. Those that take facts need the replay to be at its end. */
#ifndef STRM_SECTIONS_H
#define STRM_SECTIONS_H

#include "viz/explain/facts.h"
#include "viz/phrase.h"

/* The run as a whole, and what each stream did. */
void tell_overview(const struct facts *facts, struct output *out);

/* How the run ended; if it did not, what it was waiting for or busy with. */
void tell_ending(const struct facts *facts, struct output *out);

/* Each thing that looks wrong, with its evidence and a remedy. */
void tell_findings(const struct facts *facts, struct output *out);

/* What happened in each step of the window, from a fresh or rewound replay. */
void tell_steps(struct replay *r, struct output *out);

/* A list in a sentence names this many, and counts the rest. */
#define MOST_NAMED 3

/* It begins as zeroes. */
struct list {
  struct phrase items[MOST_NAMED];
  size_t count;
};

void list_add(struct list *list, const char *item);

/* As "a", "a and b", or "a, b, c and 7 more". */
struct phrase list_phrase(const struct list *list);

/* All that the stream has been connected to. */
struct phrase receivers_phrase(const struct replay *r, const struct replay_stream *stream);

/* The callbacks that the last steps ran, as "ping (128 times) and pong (128 times)". */
struct phrase recent_phrase(const struct facts *facts);

/* As "in step 7, to wait for an item". */
struct phrase suspension_phrase(const struct suspension *suspension);

/* Whether the run stops short after many steps in a row that moved nothing. */
bool is_spinning(const struct facts *facts);

/* Whether it stops short after items have long moved, but with no read, write or timer. */
bool is_busy_in_silence(const struct facts *facts);

/* Whether no source has been connected to the stream, and it has done nothing. */
bool is_unused(const struct facts *facts, const struct replay_stream *stream);

#endif
