/* XPath 1.0, cut into legs at each “[*]”. A leg of plain names and numbers is followed without libxml2. */

#include "engine/core/error.h"
#include "engine/core/limits.h"
#include "engine/formats/xml/private.h"

#include <glib/gi18n.h>

#define WILDCARD "[*]"

static gboolean starts_name(char byte) {
  return g_ascii_isalpha(byte) || byte == '_' || (guchar)byte >= 0x80;
}

static const char *pass_local_name(const char *at) {
  if (starts_name(*at))
    while (starts_name(*at) || g_ascii_isdigit(*at) || *at == '-' || *at == '.')
      at++;
  return at;
}

static const char *pass_name(const char *start) {
  const char *at = pass_local_name(start);
  return at > start && at[0] == ':' && starts_name(at[1]) ? pass_local_name(at + 1) : at;
}

static const char *pass_literal(const char *quote) {
  const char *close = strchr(quote + 1, *quote);
  return close ? close + 1 : quote + strlen(quote);
}

static void step_clear(RwXmlStep *step) {
  g_free(step->name);
}

/* Takes one step, without its slash. NULL if it is more than a name and a number. */
static const char *take_step(const char *at, GArray *steps) {
  const gboolean is_text = g_str_has_prefix(at, "text()");
  const char *name = at + (*at == '@');
  const char *end = is_text ? at + strlen("text()") : pass_name(name);
  RwXmlStep step = {is_text ? g_strdup(RW_XML_TEXT) : g_strndup(at, (gsize)(end - at)), 0};
  gboolean is_simple = is_text || xmlValidateQName((const xmlChar *)step.name + (name - at), 0) == 0;
  if (*at != '@' && end[0] == '[' && g_ascii_isdigit(end[1])) {
    char *close = NULL;
    const guint64 number = g_ascii_strtoull(end + 1, &close, 10);
    is_simple = is_simple && *close == ']' && number > 0 && number <= RW_MAX_PATH_INDEX;
    step.number = (guint)number;
    end = close + (*close == ']');
  }
  g_array_append_val(steps, step);
  return is_simple && (!*end || (*end == '/' && !is_text && *at != '@')) ? end : NULL;
}

static GArray *parse_steps(const char *text) {
  g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(RwXmlStep));
  g_array_set_clear_func(steps, (GDestroyNotify)step_clear);
  const char *at = text;
  while (at && *at == '/' && steps->len < RW_MAX_MESSAGE_DEPTH)
    at = take_step(at + 1, steps);
  return at && !*at ? g_steal_pointer(&steps) : NULL;
}

/* Appends the name at @start: as it is for an operator, a function, an axis or a variable, and otherwise as a
 * call of our own test. *@wants_operand is what tells “div” the element from “div” the operator. */
static const char *rewrite_name(const char *start, gboolean *wants_operand, GString *out) {
  const char *end = pass_name(start);
  end += g_str_has_prefix(end, ":*") ? strlen(":*") : 0;
  const char *next = end + strspn(end, " \t\r\n");
  const gboolean is_test = *wants_operand && *next != '(' && !g_str_has_prefix(next, "::") &&
                           !g_str_has_suffix(out->str, "$") && !g_str_has_suffix(out->str, "namespace::");
  g_string_append_printf(out, is_test ? "*[" RW_XML_NAME_TEST "('%.*s')]" : "%.*s", (int)(end - start),
                         start);
  *wants_operand = !*wants_operand;
  return end;
}

/* XPath would take a name with no prefix to be in no namespace, and knows no prefix of the document's. */
static char *rewrite(const char *text, gboolean is_first) {
  GString *out = g_string_new(is_first ? "" : ".");
  gboolean wants_operand = TRUE;
  for (const char *at = text; *at;) {
    if (starts_name(*at)) {
      at = rewrite_name(at, &wants_operand, out);
    } else if (g_str_has_prefix(at, WILDCARD)) {
      at += strlen(WILDCARD);
    } else {
      const char *end = *at == '"' || *at == '\'' ? pass_literal(at) : at + 1;
      if (!rw_is_blank(*at))
        wants_operand = *at == '*' ? !wants_operand : strchr("@:([,/|+-=!<>$", *at) != NULL;
      rw_string_append_span(out, rw_span_between(at, end));
      at = end;
    }
  }
  return g_string_free(out, FALSE);
}

/* Within brackets, as in count(/a/b[*]), a wildcard says nothing: XPath takes all of them anyway. */
static GPtrArray *cut_at_wildcards(const char *text) {
  GPtrArray *pieces = g_ptr_array_new_with_free_func(g_free);
  const char *start = text;
  int depth = 0;
  for (const char *at = text; *at;) {
    if (depth == 0 && g_str_has_prefix(at, WILDCARD)) {
      g_ptr_array_add(pieces, g_strndup(start, (gsize)(at - start)));
      start = at += strlen(WILDCARD);
      continue;
    }
    depth += (*at == '[' || *at == '(') - (*at == ']' || *at == ')');
    at = *at == '"' || *at == '\'' ? pass_literal(at) : at + 1;
  }
  g_ptr_array_add(pieces, g_strdup(start));
  return pieces;
}

static gboolean parse_leg(const char *text, gboolean is_first, RwXmlLeg *leg, GError **error) {
  if (is_first && !*text)
    return rw_fail(error, RW_ERROR_INVALID, _("it names nothing"));
  if (!is_first && *text && *text != '/')
    return rw_fail(error, RW_ERROR_INVALID, _("only “/” can follow “[*]”"));
  leg->steps = parse_steps(text);
  leg->expression = leg->steps ? NULL : rewrite(text, is_first);
  return leg->steps || rw_xml_evaluate(NULL, NULL, leg->expression, NULL, error);
}

void rw_xml_clear_path(RwPath *path) {
  RwXmlPath *xpath = (RwXmlPath *)path;
  for (guint i = 0; i < xpath->count; i++) {
    g_clear_pointer(&xpath->legs[i].steps, g_array_unref);
    g_free(xpath->legs[i].expression);
  }
}

RwPath *rw_xml_parse_path(const RwFormat *format, const char *text, GError **error) {
  g_autoptr(GPtrArray) pieces = cut_at_wildcards(text);
  g_autofree RwXmlPath *path = g_malloc0(sizeof *path + pieces->len * sizeof(RwXmlLeg));
  path->head.many = pieces->len > 1;
  path->count = pieces->len;
  for (guint i = 0; i < pieces->len; i++) {
    if (!parse_leg(pieces->pdata[i], i == 0, &path->legs[i], error)) {
      g_prefix_error(error, _("“%s” is not an XPath such as /order/item[2]/@id: "), text);
      rw_xml_clear_path(&path->head);
      return NULL;
    }
  }
  return (RwPath *)g_steal_pointer(&path);
}

const GArray *rw_xml_path_get_steps(const RwPath *path, GError **error) {
  const GArray *steps = path->many ? NULL : ((const RwXmlPath *)path)->legs[0].steps;
  if (!steps)
    rw_fail(error, RW_ERROR_INVALID,
            _("%s cannot be made. Only a path of names and numbers can, such as /order/item[2]/@id"),
            path->text);
  return steps;
}

gboolean rw_xml_steps(const RwPath *path, GArray *steps, GError **error) {
  const GArray *own = rw_xml_path_get_steps(path, error);
  for (guint i = 0; own && i < own->len; i++) {
    const RwXmlStep *step = &g_array_index(own, RwXmlStep, i);
    rw_path_steps_add(steps, step->name, MAX(step->number, 1) - 1);
  }
  return own != NULL;
}
