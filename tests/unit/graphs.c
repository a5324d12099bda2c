/* Random graphs of plain and value streams, with cycles, bursts, pauses, early closes and
 * failures. Whatever the engine, each edge keeps its order and each stream closes once. */
#include "core/hold.h"
#include "tests/unit/rig.h"

enum {
  MOST_NODES = 9,
  GRAPHS = 200
};

enum habit {
  STEADY,
  PAUSES,
  CLOGS,
  LOOPS, /* emits from a callback loop */
  CLOSES,
  FAILS,
  HABITS
};

static struct node {
  strm_stream *strm;
  long period, burst, budget;
  long taken, sent, owed, closes;
  long taken_from[MOST_NODES];
  enum habit habit;
  bool is_fed_by[MOST_NODES];
} nodes[MOST_NODES];
static int node_count;
static bool is_all_values, is_in_order;
static unsigned seed;

/* An item tells who sent it, and its place among that sender's items. */
typedef struct {
  long stamp;
} Letter;
static const strm_type letter_type = STRM_PINNED_TYPE(Letter, NULL, NULL);

static void send_next(struct node *node) {
  if (node->sent == node->budget || !strm_is_open(node->strm))
    return;
  Letter letter = {++node->sent * MOST_NODES + (node - nodes)};
  if (node->strm->traits & STRM_VALUES) {
    strm_value value = is_all_values ? strm_value_new(&letter_type, NULL, &letter)
                                     : strm_plain(item_of(letter.stamp));
    strm_emit_value(node->strm, &value, NULL);
  } else {
    strm_emit(node->strm, item_of(letter.stamp), NULL);
  }
}

static void pay_out(strm_stream *strm, void *unused) {
  (void)unused;
  struct node *node = strm->data;
  for (size_t i = strm_batch_size(strm); i > 0 && node->owed > 0; i--, node->owed--)
    send_next(node);
  if (node->owed > 0 && strm_is_open(strm))
    strm_task_push(strm, pay_out, NULL);
  else if (strm->mode == strm_task_prod && node->habit == CLOSES)
    strm_close(strm);
}

static void wake_up(strm_stream *strm, void *unused) {
  (void)unused;
  strm_resume(strm);
  strm_set_clogged(strm, false);
}

static void indulge(struct node *node) {
  if (node->habit == PAUSES)
    strm_pause(node->strm, NULL);
  if (node->habit == CLOGS)
    strm_set_clogged(node->strm, true);
  if (node->habit == PAUSES || node->habit == CLOGS)
    strm_timer_start(node->strm, 0, wake_up);
  if (node->habit == CLOSES)
    strm_close(node->strm);
  if (node->habit == FAILS)
    strm_fail_with(node->strm, "a planned failure");
}

static void take(strm_stream *strm, void *item) {
  struct node *node = strm->data;
  long stamp = strm->traits & STRM_VALUES ? *(const long *)strm_value_read(item) : (long)item;
  is_in_order &= node->closes == 0 && !strm->is_paused &&
                 ++node->taken_from[stamp % MOST_NODES] == stamp / MOST_NODES;
  if (node->habit != LOOPS) {
    for (int i = 0; i < node->burst; i++)
      send_next(node);
  } else if ((node->owed += node->burst) == node->burst) {
    pay_out(strm, NULL);
  }
  if (++node->taken % node->period == 0)
    indulge(node);
}

static void count_close(strm_stream *strm, void *unused) {
  (void)unused;
  ((struct node *)strm->data)->closes++;
}

static int below(int limit) {
  return limit > 1 ? (int)((unsigned)rand_r(&seed) % (unsigned)limit) : 0;
}

static void add_node(int index, strm_task_mode mode) {
  struct node *node = &nodes[index];
  *node = (struct node){.habit = below(2) ? below(HABITS) : STEADY,
                        .period = 100 + below(1500),
                        .burst = below(4) ? 1 : 1 + below(40),
                        .budget = mode == strm_task_cons ? 0 : below(4000)};
  node->owed = mode == strm_task_prod ? node->budget : 0;
  node->strm = (is_all_values || below(2) ? strm_value_stream : strm_alloc_stream)(
      mode, mode == strm_task_prod ? pay_out : take, count_close, node);
}

static void add_edge(int from, int to) {
  if (!nodes[to].is_fed_by[from])
    then(nodes[from].strm, nodes[to].strm);
  nodes[to].is_fed_by[from] = true;
}

static void build_graph(void) {
  int producers = 1 + below(2), senders = producers + 1 + below(5);
  node_count = senders + 1 + below(2);
  is_all_values = below(2);
  for (int i = 0; i < node_count; i++)
    add_node(i, i < producers ? strm_task_prod : i < senders ? strm_task_filt : strm_task_cons);
  for (int to = producers; to < node_count; to++)
    add_edge(to <= senders && below(2) ? to - 1 : below(to < senders ? to : senders), to);
  for (int extra = below(4); extra > 0; extra--) {
    int from = below(senders);
    add_edge(from, producers + below(node_count - producers));
  }
}

/* A consumer that does not leave gets all that was sent to it, and hears of every failure. */
static bool has_been_served(const struct node *node) {
  bool has_failed_source = false;
  for (int i = 0; i < node_count; i++) {
    if (node->is_fed_by[i] && node->taken_from[i] != nodes[i].sent)
      return false;
    has_failed_source |= node->is_fed_by[i] && (nodes[i].strm->flags & STRM_FAILED);
  }
  return has_failed_source == ((node->strm->flags & STRM_FAILED) != 0);
}

static bool is_graph_right(void) {
  is_in_order = true;
  build_graph();
  bool has_succeeded = strm_loop(), is_right = is_in_order, has_failure = false;
  for (const struct node *node = nodes; node < nodes + node_count; node++) {
    bool has_failed = node->strm->flags & STRM_FAILED;
    has_failure |= has_failed && node->habit == FAILS;
    is_right &= node->closes == 1;
    if (node->strm->mode == strm_task_cons && node->habit < CLOSES)
      is_right &= has_been_served(node) && !(has_failed && has_succeeded);
    strm_release(node->strm);
  }
  return is_right && (has_succeeded || has_failure) && strm_box_counts.live_bytes == 0;
}

static void random_graphs_keep_the_rules(void) {
  for (unsigned number = 1; number <= GRAPHS; number++) {
    seed = number;
    if (!is_graph_right()) {
      printf("\n    wrong with seed %u\n", number);
      CU_FAIL("a graph broke a rule");
    }
  }
}

int main(void) {
  return RUN_SUITE("graphs", TEST(random_graphs_keep_the_rules));
}
