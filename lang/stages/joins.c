/* Joining streams: `|`, zip and concat. */
#include "core/hold.h"
#include "lang/stages/lines.h"
#include "lang/syntax/tree.h"
#include "strm_net.h"

/* ---- Values as streams. These return a claim on a stream, or NULL if they have thrown. ---- */

static strm_stream *as_stream(const strm_value *value, const char *who, const char *wanted) {
  if (value->type == &block_type)
    return map_stage(value, function_of(value)->place);
  if (value->type == &stream_type)
    return strm_retain(value->as.words[0]);
  throw_needs(who, wanted, value);
  return NULL;
}

static strm_stream *refuse(strm_stream *strm, const char *why) {
  throw_error("%s %s", strm->name, why);
  strm_release(strm);
  return NULL;
}

static strm_stream *as_source(const strm_value *value, const char *who, const struct place *place) {
  if (is_array(value))
    return array_source(value, place);
  if (value->type == &strm_connection_type)
    return strm_retain(strm_connection_source(value));
  strm_stream *strm = as_stream(value, who, "a stream or an array to read from");
  return strm != NULL && strm->mode == strm_task_cons ? refuse(strm, "is a sink, and sends nothing")
                                                      : strm;
}

static strm_stream *as_receiver(const strm_value *value) {
  if (value->type == &strm_connection_type)
    return strm_retain(strm_connection_sink(value));
  strm_stream *strm = as_stream(value, "|", "a stream or a block on its right");
  return strm != NULL && strm->mode == strm_task_prod
             ? refuse(strm, "is a source, and takes no items")
             : strm;
}

/* The node that a call was compiled from. */
static const struct node *node_of(const struct instruction *call) {
  return (const struct node *)((const char *)call->place - offsetof(struct node, place));
}

/* ---- a | b ---- */

static void close_if_unused(strm_stream *strm, void *unused) {
  (void)unused;
  if (strm->dst == NULL)
    strm_close(strm);
}

static int connect_values(const struct instruction *call) {
  const strm_value *right = argument(call, 1);
  strm_stream *src = as_source(argument(call, 0), "|", &node_of(call)->left->place);
  if (src == NULL)
    return 0;
  strm_stream *dst = as_receiver(right);
  /* If the receiver has gone, as a client may, a new source would never start and never close. */
  if (dst != NULL && !strm_connect(src, dst) && src->mode == strm_task_prod && src->stage != NULL)
    strm_task_push(src, close_if_unused, NULL);
  strm_release(src);
  if (dst == NULL)
    return 0;
  put(&call->to->value,
      right->type == &block_type ? stream_value(strm_retain(dst)) : strm_value_copy(right));
  strm_release(dst);
  return 1;
}

const struct builtin pipe_builtin = {"|", 2, 2, .run = connect_values};

/* ---- zip and concat ----
 * A stream cannot tell its sources apart, so each of the two gets a port, which it can pause. The
 * ports send to a third stream, which is the one that the program sees. */

struct port {
  struct stage stage;
  struct port *partner; /* NULL once that has closed */
  int side;
};

static enum outcome relay(struct stage *stage, struct tray *tray) {
  (void)stage;
  while (can_work(tray))
    pass_on(tray);
  return why_not(tray);
}

/* Returns the partner's stream, or NULL, and makes the two forget each other. */
static strm_stream *leave_partner(struct stage *stage) {
  struct port *partner = ((struct port *)stage)->partner;
  if (partner == NULL)
    return NULL;
  partner->partner = ((struct port *)stage)->partner = NULL;
  return partner->stage.strm;
}

/* A port pairs its items with its partner's backlog. What is left over becomes its own backlog, and
 * it pauses until that is used up. So its input ends only when all its items have been paired. */
static enum outcome pair_up(struct stage *stage, struct tray *tray) {
  const struct port *port = (struct port *)stage;
  struct stage *partner = &port->partner->stage;
  size_t waiting, used = 0;
  const strm_value *backlog = backlog_of(partner, &waiting);
  for (; used < waiting && can_work(tray); used++) {
    struct object *pair = object_new(2);
    copy_bits(&pair->items[port->side], tray->next++);
    copy_bits(&pair->items[!port->side], &backlog[used]);
    send_array(tray, pair);
  }
  stage_use_backlog(partner, used);
  if (used < waiting)
    return why_not(tray);
  if (used > 0) {
    strm_resume(partner->strm);
    strm_set_clogged(partner->strm, false);
  }
  if (tray->next == tray->end)
    return WANTS_ITEM;
  strm_pause(stage->strm, partner->strm);
  /* Its source had better wait too, and send whole batches later, than fill the queue now. */
  strm_set_clogged(stage->strm, true);
  return WANTS_PARTNER;
}

static void close_zip_port(struct stage *stage) {
  strm_stream *partner = leave_partner(stage);
  if (partner != NULL)
    strm_close(partner);
}

static void close_concat_port(struct stage *stage) {
  strm_stream *partner = leave_partner(stage);
  if (partner != NULL && stage->strm->flags & STRM_FAILED)
    strm_close(partner);
  else if (partner != NULL)
    strm_resume(partner);
}

/* Makes the ports and the stream after them, and returns the second port, or NULL if it threw. */
static struct port *join(const struct instruction *call, const struct stage_kind *port_kind) {
  static const struct stage_kind joint_kind = {0, strm_task_filt, .work = relay};
  const struct node *node = node_of(call);
  strm_stream *sources[2];
  for (int side = 0; side < 2; side++) {
    int index = side - (node->left != NULL);
    const struct node *written = index < 0 ? node->left : node->list.items[index];
    sources[side] = as_source(argument(call, side), call->builtin->name, &written->place);
    if (sources[side] == NULL && side == 1)
      strm_release(sources[0]);
    if (sources[side] == NULL)
      return NULL;
  }
  struct port *ports[2];
  for (int side = 0; side < 2; side++) {
    char name[32];
    snprintf(name, sizeof name, "%s, port %d", call->builtin->name, side + 1);
    ports[side] = (struct port *)stage_new(port_kind, call->place);
    ports[side]->side = side;
    strm_set_name(ports[side]->stage.strm, name);
  }
  struct stage *joint = stage_new(&joint_kind, call->place);
  for (int side = 0; side < 2; side++) {
    ports[side]->partner = ports[!side];
    strm_connect(ports[side]->stage.strm, joint->strm);
    strm_connect(sources[side], ports[side]->stage.strm);
    strm_release(sources[side]);
    strm_release(ports[side]->stage.strm);
  }
  give_stage(call, joint);
  return ports[1];
}

static int make_zip(const struct instruction *call) {
  static const struct stage_kind kind = {
      sizeof(struct port),          strm_task_filt,         STRM_STOPS_EARLY, .work = pair_up,
      .take_lines = take_all_lines, .close = close_zip_port};
  return join(call, &kind) != NULL;
}

static int make_concat(const struct instruction *call) {
  static const struct stage_kind kind = {sizeof(struct port), strm_task_filt, STRM_STOPS_EARLY,
                                         .work = relay, .close = close_concat_port};
  struct port *second = join(call, &kind);
  if (second != NULL)
    strm_pause(second->stage.strm, second->partner->stage.strm);
  return second != NULL;
}

const struct builtin join_builtins[] = {
    {"zip", 2, 2, .run = make_zip},
    {"concat", 2, 2, .run = make_concat},
    {0},
};
