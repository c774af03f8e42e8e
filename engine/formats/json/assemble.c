#include "engine/core/error.h"
#include "engine/core/limits.h"
#include "engine/formats/json/private.h"

#include <glib/gi18n.h>

static gboolean is_filler(const RwPart *part) {
  return part->shape < RW_SHAPE_RECORD && !part->value;
}

static gboolean is_literal(const char *text) {
  return !rw_is_blank(*text) && !strchr("{[\"", *text) && rw_json_check(rw_span_of_string(text), NULL, NULL);
}

static void new_line(guint depth, GString *out) {
  g_string_append_c(out, '\n');
  for (guint i = 0; i < depth; i++)
    g_string_append(out, "  ");
}

static gboolean write_part(const RwPart *part, const char *owner, guint depth, GString *out, GError **error);

static gboolean write_member(const RwPart *part, guint depth, GString *out, GError **error) {
  rw_json_quote(part->name, out);
  g_string_append(out, ": ");
  return write_part(part, part->name, depth, out, error);
}

/* One that has a name becomes an object with that one member. */
static gboolean write_item(const RwPart *part, const char *owner, guint depth, GString *out, GError **error) {
  if (!*part->name)
    return write_part(part, owner, depth, out, error);
  g_string_append_c(out, '{');
  const gboolean written = write_member(part, depth, out, error);
  g_string_append_c(out, '}');
  return written;
}

static gboolean write_container(const RwPart *part, const char *owner, guint depth, GString *out,
                                GError **error) {
  if (depth >= RW_MAX_MESSAGE_DEPTH)
    return rw_fail(error, RW_ERROR_INVALID, _("The message is nested too deeply"));
  const gboolean is_array = part->shape == RW_SHAPE_LIST;
  gboolean is_empty = TRUE;
  g_string_append_c(out, is_array ? '[' : '{');
  for (guint i = 0; i < part->children->len; i++) {
    const RwPart *child = rw_part_child(part, i);
    if (is_filler(child))
      continue;
    g_string_append(out, is_empty ? "" : ",");
    is_empty = FALSE;
    new_line(depth + 1, out);
    if (!(is_array ? write_item(child, owner, depth + 1, out, error)
                   : write_member(child, depth + 1, out, error)))
      return FALSE;
  }
  if (!is_empty)
    new_line(depth, out);
  g_string_append_c(out, is_array ? ']' : '}');
  return TRUE;
}

/* @owner is the nearest name, for errors. */
static gboolean write_part(const RwPart *part, const char *owner, guint depth, GString *out, GError **error) {
  if (part->value && part->children->len > 0)
    return rw_fail(error, RW_ERROR_INVALID, _("“%s” has both a value and parts, which JSON cannot hold"),
                   owner);
  if (part->shape >= RW_SHAPE_RECORD || !part->value)
    return write_container(part, owner, depth, out, error);
  if (part->shape == RW_SHAPE_TEXT)
    rw_json_quote(part->value, out);
  else if (is_literal(part->value))
    g_string_append(out, part->value);
  else
    return rw_fail(error, RW_ERROR_INVALID, _("The value of “%s” is not a number, true, false or null"),
                   owner);
  return TRUE;
}

GBytes *rw_json_assemble(const RwFormat *format, const RwPart *root, GError **error) {
  g_autoptr(GString) out = g_string_new(NULL);
  if (!write_part(root, "/", 0, out, error))
    return NULL;
  g_string_append_c(out, '\n');
  return g_string_free_to_bytes(g_steal_pointer(&out));
}
