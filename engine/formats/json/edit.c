/* Each edit is one splice, so all other bytes stay as they were. */

#include "engine/core/error.h"
#include "engine/core/limits.h"
#include "engine/formats/json/private.h"

#include <glib/gi18n.h>

/* How far a path leads. */
typedef struct {
  const RwJsonNode *parent; /* NULL for the root */
  const RwJsonNode *node;
  const RwJsonToken *rest; /* the tokens from here to the end name what is missing */
  const RwJsonToken *end;
} Reach;

static Reach reach(const RwJsonIndex *index, const RwJsonPath *path) {
  Reach at = {NULL, rw_json_root(index), path->tokens, path->tokens + path->count};
  for (const RwJsonNode *child; at.rest < at.end && (child = rw_json_child(index, at.node, at.rest));)
    at = (Reach){at.node, child, at.rest + 1, at.end};
  return at;
}

static gboolean names_item(const RwJsonToken *token) {
  return (token->number >= 0 && token->number <= RW_MAX_PATH_INDEX) || g_str_equal(token->name, "-");
}

/* What makes @token's place in a container of @count children: a name, or nulls for the items before it. */
static void append_lead(const RwJsonToken *token, gboolean is_item, guint count, const char *colon,
                        GString *out) {
  for (gint64 i = count; is_item && i < token->number; i++)
    g_string_append(out, "null,");
  if (!is_item) {
    rw_json_quote(token->name, out);
    g_string_append(out, colon);
  }
}

static void append_nested(const RwJsonToken *token, const RwJsonToken *end, const char *value, GString *out) {
  if (token == end) {
    g_string_append(out, value);
    return;
  }
  g_string_append_c(out, names_item(token) ? '[' : '{');
  append_lead(token, names_item(token), 0, ":", out);
  append_nested(token + 1, end, value, out);
  g_string_append_c(out, names_item(token) ? ']' : '}');
}

/* A comma, and the white space that stands before @neighbour. */
static void append_separator(const RwJsonIndex *index, const RwJsonNode *neighbour, GString *out) {
  g_string_append_c(out, ',');
  rw_string_append_span(out,
                        rw_blanks_before(index->decoded.text, index->decoded.text.data + neighbour->lead));
}

static const char *colon_like(const RwJsonIndex *index, const RwJsonNode *neighbour) {
  return neighbour && index->decoded.text.data[neighbour->start - 1] == ' ' ? ": " : ":";
}

static GBytes *splice(const RwJsonIndex *index, guint32 start, guint32 end, const char *text,
                      GError **error) {
  return rw_decoded_splice(&index->decoded, (RwSpan){index->decoded.text.data + start, end - start}, text,
                           error);
}

static GBytes *add_last(const RwJsonIndex *index, Reach at, const char *value, GError **error) {
  const RwJsonNode *last = at.node->count ? rw_json_node(index, at.node->first + at.node->count - 1) : NULL;
  g_autoptr(GString) text = g_string_new(NULL);
  if (last)
    append_separator(index, last, text);
  append_lead(at.rest, rw_json_kind(index, at.node) == '[', at.node->count, colon_like(index, last), text);
  append_nested(at.rest + 1, at.end, value, text);
  const guint32 place = last ? last->end : at.node->start + 1;
  return splice(index, place, place, text->str, error);
}

static GBytes *set(const RwJsonIndex *index, Reach at, const RwPath *path, const char *value,
                   GError **error) {
  const char kind = rw_json_kind(index, at.node);
  if (at.rest == at.end || kind == 'n') {
    g_autoptr(GString) text = g_string_new(NULL);
    append_nested(at.rest, at.end, value, text);
    return splice(index, at.node->start, at.node->end, text->str, error);
  }
  if (kind == '{' || (kind == '[' && (names_item(at.rest) || at.rest->number == at.node->count)))
    return add_last(index, at, value, error);
  rw_fail(error, RW_ERROR_INVALID,
          kind == '[' ? _("%s cannot be set: “%s” is not a place in an array")
                      : _("%s cannot be set: what stands before “%s” is neither an object nor an array"),
          path->text, at.rest->name);
  return NULL;
}

static GBytes *insert(const RwJsonIndex *index, Reach at, const RwPath *path, const char *value,
                      GError **error) {
  if (!at.parent || rw_json_kind(index, at.parent) != '[') {
    rw_fail(error, RW_ERROR_INVALID, _("%s is there already, and is not an item of an array"), path->text);
    return NULL;
  }
  g_autoptr(GString) text = g_string_new(value);
  append_separator(index, at.node, text);
  return splice(index, at.node->start, at.node->start, text->str, error);
}

static GBytes *remove_node(const RwJsonIndex *index, Reach at, GError **error) {
  if (at.rest < at.end)
    return g_bytes_ref(index->decoded.bytes);
  if (!at.parent) {
    rw_fail(error, RW_ERROR_INVALID, _("The whole message cannot be removed"));
    return NULL;
  }
  if (at.parent->count == 1)
    return splice(index, at.parent->start + 1, at.parent->end - 1, "", error);
  if (at.node == rw_json_node(index, at.parent->first))
    return splice(index, at.node->lead, at.node[1].lead, "", error);
  return splice(index, at.node[-1].end, at.node->end, "", error);
}

GBytes *rw_json_edit(const RwIndex *index, const RwEdit *edit, RwEncoding *encoding, GError **error) {
  const RwJsonIndex *json = (const RwJsonIndex *)index;
  if (edit->path->many) {
    rw_fail(error, RW_ERROR_INVALID, _("%s needs a number in place of “%s”"), edit->path->text, "*");
    return NULL;
  }
  const Reach at = reach(json, (const RwJsonPath *)edit->path);
  if (edit->kind == RW_EDIT_REMOVE)
    return remove_node(json, at, error);

  g_autoptr(GString) value = g_string_new(edit->kind == RW_EDIT_SET ? NULL : edit->value);
  if (edit->kind == RW_EDIT_SET) {
    rw_json_quote(edit->value, value);
  } else if (!rw_json_check(rw_span_of_string(edit->value), NULL, error)) {
    g_prefix_error(error, _("The value for %s is not JSON. "), edit->path->text);
    return NULL;
  }
  return edit->kind == RW_EDIT_INSERT && at.rest == at.end ? insert(json, at, edit->path, value->str, error)
                                                           : set(json, at, edit->path, value->str, error);
}
