#include "engine/core/base64.h"

char *rw_base64_encode(RwSpan data) {
  return g_base64_encode((const guchar *)data.data, data.size);
}

/* GLib's decoder passes over what it does not understand, so the result is encoded again and compared. */
GBytes *rw_base64_decode(RwSpan text) {
  g_autoptr(GString) digits = g_string_sized_new(text.size + 3);
  for (gsize i = 0; i < text.size; i++)
    if (!g_ascii_isspace(text.data[i]))
      g_string_append_c(digits, text.data[i]);
  while (digits->len % 4 != 0)
    g_string_append_c(digits, '=');

  gsize size = 0;
  guchar *data = g_base64_decode(digits->str, &size);
  g_autoptr(GBytes) bytes = g_bytes_new_take(data, size);
  g_autofree char *again = rw_base64_encode(rw_span_of_bytes(bytes));
  return rw_span_is((RwSpan){digits->str, digits->len}, again) ? g_steal_pointer(&bytes) : NULL;
}
