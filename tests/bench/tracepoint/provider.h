/* An LTTng-UST tracepoint with the fields of a push. LTTng reads this file several times. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER strm_bench
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "tests/bench/tracepoint/provider.h"

#if !defined(STRM_PROVIDER_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define STRM_PROVIDER_H

#include <lttng/tracepoint.h>
#include <stdint.h>

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT(strm_bench, push,
  LTTNG_UST_TP_ARGS(uint64_t, task, uint32_t, stream, uintptr_t, func, uint8_t, kind),
  LTTNG_UST_TP_FIELDS(
    lttng_ust_field_integer(uint64_t, task, task)
    lttng_ust_field_integer(uint32_t, stream, stream)
    lttng_ust_field_integer(uintptr_t, func, func)
    lttng_ust_field_integer(uint8_t, kind, kind)))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
