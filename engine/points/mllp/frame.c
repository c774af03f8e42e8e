#include "engine/points/mllp/frame.h"

#include "engine/core/limits.h"

#include <gio/gnetworking.h>

static gboolean find_start(RwDeframer *deframer, RwSpan *data) {
  const char *start = memchr(data->data, RW_MLLP_START[0], data->size);
  *data = rw_span_between(start ? start + 1 : rw_span_end(*data), rw_span_end(*data));
  if (start)
    deframer->partial = g_string_new(NULL);
  return start != NULL;
}

/* How much of @data reaches to the end of the block, whose first end byte may have come in an earlier read.
 */
static gsize find_end(const GString *partial, RwSpan data) {
  if (partial->len > 0 && partial->str[partial->len - 1] == RW_MLLP_END[0] && rw_span_has_prefix(data, "\r"))
    return 1;
  for (RwSpan rest = data; rest.size > 0;) {
    const char *found = memchr(rest.data, RW_MLLP_END[0], rest.size);
    if (!found)
      break;
    rest = rw_span_between(found + 1, rw_span_end(data));
    if (rw_span_has_prefix(rest, "\r"))
      return data.size - rest.size + 1;
  }
  return 0;
}

RwFrameResult rw_deframer_next(RwDeframer *deframer, RwSpan *data, GBytes **content) {
  if (!deframer->partial && !find_start(deframer, data))
    return RW_FRAME_NEEDS_MORE;
  const gsize to_end = find_end(deframer->partial, *data);
  const gsize taken = to_end > 0 ? to_end : data->size;
  if (deframer->partial->len + taken > RW_MAX_MESSAGE_SIZE + strlen(RW_MLLP_END)) {
    rw_deframer_clear(deframer);
    return RW_FRAME_TOO_LARGE;
  }
  rw_string_append_span(deframer->partial, (RwSpan){data->data, taken});
  *data = rw_span_skip(*data, taken);
  if (to_end == 0)
    return RW_FRAME_NEEDS_MORE;
  g_string_truncate(deframer->partial, deframer->partial->len - strlen(RW_MLLP_END));
  *content = g_string_free_to_bytes(g_steal_pointer(&deframer->partial));
  return RW_FRAME_WHOLE;
}

void rw_deframer_clear(RwDeframer *deframer) {
  if (deframer->partial)
    g_string_free(g_steal_pointer(&deframer->partial), TRUE);
}

void rw_mllp_tune_socket(GSocket *socket) {
  g_socket_set_blocking(socket, FALSE);
  g_socket_set_keepalive(socket, TRUE);
  g_socket_set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1, NULL);
}
