/* JSON Pointer (RFC 6901), with “*” for every item and “~2” for a star in a name. */

#include "engine/core/error.h"
#include "engine/core/limits.h"
#include "engine/formats/json/private.h"

#include <glib/gi18n.h>

/* Each is written as a tilde and its place in here. */
static const char escaped[] = "~/*";

char *rw_json_token_for(const char *name) {
  GString *token = g_string_new(NULL);
  for (const char *at = name; *at; at++) {
    const char *special = strchr(escaped, *at);
    if (special)
      g_string_append_printf(token, "~%d", (int)(special - escaped));
    else
      g_string_append_c(token, *at);
  }
  return g_string_free(token, FALSE);
}

static gboolean parse_token(const char *text, RwJsonToken *token) {
  g_autoptr(GString) name = g_string_new(NULL);
  for (const char *at = text; *at; at++) {
    if (*at == '~' && (at[1] < '0' || at[1] > '2'))
      return FALSE;
    g_string_append_c(name, (char)(*at == '~' ? escaped[*++at - '0'] : *at));
  }
  guint64 number = 0;
  const gboolean is_number =
      (text[0] != '0' || !text[1]) && g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT, &number, NULL);
  *token = (RwJsonToken){g_string_free(g_steal_pointer(&name), FALSE), is_number ? (gint64)number : -1,
                         g_str_equal(text, "*")};
  return TRUE;
}

void rw_json_clear_path(RwPath *path) {
  RwJsonPath *pointer = (RwJsonPath *)path;
  for (guint i = 0; i < pointer->count; i++)
    g_free(pointer->tokens[i].name);
}

RwPath *rw_json_parse_path(const RwFormat *format, const char *text, GError **error) {
  g_auto(GStrv) pieces = g_strsplit(text, "/", -1);
  const guint count = *text ? g_strv_length(pieces) - 1 : 0;
  g_autofree RwJsonPath *path = g_malloc0(sizeof *path + count * sizeof(RwJsonToken));
  gboolean valid =
      (!*text || *text == '/') && count <= RW_MAX_MESSAGE_DEPTH && g_utf8_validate(text, -1, NULL);
  for (; valid && path->count < count; path->count++) {
    valid = parse_token(pieces[path->count + 1], &path->tokens[path->count]);
    path->head.many |= path->tokens[path->count].is_wildcard;
  }
  if (valid)
    return (RwPath *)g_steal_pointer(&path);
  rw_json_clear_path(&path->head);
  rw_fail(error, RW_ERROR_INVALID,
          _("“%s” is not a JSON Pointer such as /entry/0/id. In a name, write “~” as ~0 and “/” as ~1"),
          text);
  return NULL;
}

gboolean rw_json_steps(const RwPath *path, GArray *steps, GError **error) {
  const RwJsonPath *pointer = (const RwJsonPath *)path;
  for (guint i = 0; i < pointer->count; i++) {
    const RwJsonToken *token = &pointer->tokens[i];
    if (token->is_wildcard || g_str_equal(token->name, "-"))
      return rw_fail(error, RW_ERROR_INVALID, _("%s needs a number in place of “%s”"), path->text,
                     token->name);
    const gboolean is_item = token->number >= 0 && token->number <= RW_MAX_PATH_INDEX;
    rw_path_steps_add(steps, is_item ? "" : token->name, is_item ? (guint)token->number : 0);
  }
  return TRUE;
}
