/* The grammar of RFC 8259, and nothing more. */

#include "engine/core/limits.h"
#include "engine/formats/json/private.h"

#include <glib/gi18n.h>

typedef struct {
  RwSpan text;
  const char *at;
  const char *flaw;
  GArray *nodes;   /* nullable */
  GArray *pending; /* the children of the containers that are still open */
} Scanner;

static char peek(const Scanner *scanner) {
  return (char)(scanner->at < rw_span_end(scanner->text) ? *scanner->at : '\0');
}

static gboolean take(Scanner *scanner, char wanted) {
  const gboolean found = peek(scanner) == wanted;
  scanner->at += found;
  return found;
}

static void skip_blanks(Scanner *scanner) {
  scanner->at = rw_skip_blanks(scanner->at, rw_span_end(scanner->text));
}

static guint32 offset(const Scanner *scanner) {
  return (guint32)(scanner->at - scanner->text.data);
}

static gboolean refuse(Scanner *scanner, const char *flaw) {
  scanner->flaw = scanner->at == rw_span_end(scanner->text) ? _("The JSON is cut short") : flaw;
  return FALSE;
}

static gboolean scan_escape(Scanner *scanner) {
  if (take(scanner, 'u')) {
    for (int i = 0; i < 4; i++, scanner->at++)
      if (!g_ascii_isxdigit(peek(scanner)))
        return refuse(scanner, _("“\\u” must be followed by four hexadecimal digits"));
    return TRUE;
  }
  if (!peek(scanner) || !strchr("\"\\/bfnrt", peek(scanner)))
    return refuse(scanner, _("JSON has no such escape. Write a backslash as “\\\\”"));
  scanner->at++;
  return TRUE;
}

static gboolean scan_string(Scanner *scanner) {
  for (scanner->at++; !take(scanner, '"');) {
    if ((guchar)peek(scanner) < ' ')
      return refuse(scanner, _("A string is not closed, or holds a control character that is not escaped"));
    if (*scanner->at++ == '\\' && !scan_escape(scanner))
      return FALSE;
  }
  return TRUE;
}

static gboolean scan_digits(Scanner *scanner) {
  const char *start = scanner->at;
  while (g_ascii_isdigit(peek(scanner)))
    scanner->at++;
  return scanner->at > start || refuse(scanner, _("A digit is expected"));
}

static gboolean scan_number(Scanner *scanner) {
  take(scanner, '-');
  if (!take(scanner, '0') && !scan_digits(scanner))
    return FALSE;
  if (g_ascii_isdigit(peek(scanner)))
    return refuse(scanner, _("A number cannot have a leading zero. Put it in quotes"));
  if (take(scanner, '.') && !scan_digits(scanner))
    return FALSE;
  if (!take(scanner, 'e') && !take(scanner, 'E'))
    return TRUE;
  if (!take(scanner, '+'))
    take(scanner, '-');
  return scan_digits(scanner);
}

static gboolean scan_word(Scanner *scanner) {
  static const char *const words[] = {"true", "false", "null"};
  for (gsize i = 0; i < G_N_ELEMENTS(words); i++) {
    if (rw_span_has_prefix(rw_span_skip(scanner->text, offset(scanner)), words[i])) {
      scanner->at += strlen(words[i]);
      return TRUE;
    }
  }
  return refuse(scanner, _("A value is expected: a string in double quotes, a number, true, false, null, an "
                           "object or an array"));
}

static gboolean scan_name(Scanner *scanner) {
  const char *quote = scanner->at;
  if (peek(scanner) != '"')
    return refuse(scanner, _("A name in double quotes is expected"));
  if (!scan_string(scanner))
    return FALSE;
  if (!rw_json_unquote(quote, NULL)) {
    scanner->at = quote;
    return refuse(scanner, _("This name holds a NUL or half a surrogate pair, and so is not text"));
  }
  skip_blanks(scanner);
  if (!take(scanner, ':'))
    return refuse(scanner, _("A colon is expected"));
  skip_blanks(scanner);
  return TRUE;
}

static gboolean scan_value(Scanner *scanner, guint32 lead, guint depth);

static gboolean scan_children(Scanner *scanner, guint depth) {
  const char closer = *scanner->at++ == '{' ? '}' : ']';
  skip_blanks(scanner);
  if (take(scanner, closer))
    return TRUE;
  do {
    skip_blanks(scanner);
    if (peek(scanner) == closer)
      return refuse(scanner, _("JSON allows no comma before a closing bracket"));
    const guint32 lead = offset(scanner);
    if ((closer == '}' && !scan_name(scanner)) || !scan_value(scanner, lead, depth))
      return FALSE;
    skip_blanks(scanner);
  } while (take(scanner, ','));
  return take(scanner, closer) ||
         refuse(scanner, closer == '}' ? _("A comma or “}” is expected") : _("A comma or “]” is expected"));
}

static gboolean scan_content(Scanner *scanner, guint depth) {
  const char first = peek(scanner);
  if (first == '{' || first == '[')
    return depth < RW_MAX_MESSAGE_DEPTH ? scan_children(scanner, depth + 1)
                                        : refuse(scanner, _("The message is nested too deeply"));
  if (first == '"')
    return scan_string(scanner);
  return first == '-' || g_ascii_isdigit(first) ? scan_number(scanner) : scan_word(scanner);
}

static gboolean scan_value(Scanner *scanner, guint32 lead, guint depth) {
  const guint32 start = offset(scanner);
  const guint held = scanner->pending->len;
  if (!scan_content(scanner, depth))
    return FALSE;
  if (!scanner->nodes)
    return TRUE;
  const RwJsonNode node = {lead, start, offset(scanner), scanner->nodes->len, scanner->pending->len - held};
  if (node.count > 0)
    g_array_append_vals(scanner->nodes, &g_array_index(scanner->pending, RwJsonNode, held), node.count);
  g_array_set_size(scanner->pending, held);
  g_array_append_val(depth > 0 ? scanner->pending : scanner->nodes, node);
  return TRUE;
}

RwJsonScan rw_json_scan(RwSpan text, GArray *nodes) {
  g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(RwJsonNode));
  Scanner scanner = {text, text.data, NULL, nodes, pending};
  skip_blanks(&scanner);
  scan_value(&scanner, offset(&scanner), 0);
  return (RwJsonScan){scanner.at, scanner.flaw};
}

gboolean rw_json_check(RwSpan text, GArray *nodes, GError **error) {
  const RwJsonScan scan = rw_json_scan(text, nodes);
  if (scan.flaw)
    return rw_fail_at(error, text, scan.at, scan.flaw);
  const char *rest = rw_skip_blanks(scan.at, rw_span_end(text));
  return rest == rw_span_end(text) || rw_fail_at(error, text, rest, _("Text follows the end of the JSON"));
}
