/* Takes the delimiters from ISA, UNA and UNB. */

#include "engine/core/error.h"
#include "engine/formats/edi/private.h"

#include <glib/gi18n.h>

#define LONGEST_HEADER 512
#define FIRST_VERSION_WITH_REPEATS "00402"

/* Copies the first bytes of @text that are not line ends, and terminates them. Returns what is left. */
static RwSpan unwrap(RwSpan text, char *out, gsize count) {
  gsize size = 0;
  for (; text.size > 0 && size < count; text = rw_span_skip(text, 1))
    if (!rw_is_line_break(text.data[0]))
      out[size++] = text.data[0];
  memset(out + size, 0, count + 1 - size);
  return text;
}

gboolean rw_edi_starts_with(RwSpan text, const char *word) {
  char start[8];
  unwrap(text, start, MIN(strlen(word), sizeof start - 1));
  return g_str_equal(start, word);
}

static gboolean is_delimiter(char character) {
  return character != '\0' && character != ' ' && !g_ascii_isalnum(character);
}

gboolean rw_edi_starts_interchange(const RwEdiSyntax *syntax, RwSpan text) {
  if (text.size == 0 || text.data[0] != (syntax->is_x12 ? 'I' : 'U'))
    return FALSE;
  char start[5];
  unwrap(text, start, 4);
  return is_delimiter(start[3]) &&
         (syntax->is_x12 ? g_str_has_prefix(start, "ISA")
                         : g_str_has_prefix(start, "UNA") || g_str_has_prefix(start, "UNB"));
}

static gboolean is_usable(const RwEdiSyntax *syntax) {
  const char all[] = {syntax->separator[RW_EDI_ELEMENT], syntax->separator[RW_EDI_COMPONENT],
                      syntax->terminator, syntax->separator[RW_EDI_REPEAT], syntax->release};
  const gsize required = 3;
  for (gsize i = 0; i < sizeof all; i++)
    if ((i < required || all[i]) && (!is_delimiter(all[i]) || memchr(all, all[i], i)))
      return FALSE;
  return TRUE;
}

/* A line end is the terminator, unless the line was wrapped just before the real one. */
static char read_terminator(RwSpan text) {
  char next[2];
  unwrap(text, next, 1);
  if (text.size > 0 && rw_is_line_break(text.data[0]) && !g_ascii_ispunct(next[0]))
    return '\n';
  /* A character of several bytes cannot be a delimiter. */
  return (char)(text.size > 1 && ((guchar)text.data[1] & 0xC0) == 0x80 ? 0 : next[0]);
}

/* Separators are counted, since not every sender pads ISA to its 106 characters. */
static gboolean read_isa(RwEdiSyntax *syntax, RwSpan text) {
  char header[LONGEST_HEADER];
  unwrap(text, header, sizeof header - 1);
  const char *element[RW_EDI_ISA_COMPONENT + 1] = {header + 3};
  for (guint i = 1; i <= RW_EDI_ISA_COMPONENT; i++) {
    const char *separator = strchr(element[i - 1], header[3]);
    if (!separator)
      return FALSE;
    element[i] = separator + 1;
  }
  const char repeat = *element[RW_EDI_ISA_REPEAT];
  const char component = *element[RW_EDI_ISA_COMPONENT];
  const gboolean has_repeats = is_delimiter(repeat) && repeat != header[3] && repeat != component &&
                               strcmp(element[RW_EDI_ISA_VERSION], FIRST_VERSION_WITH_REPEATS) >= 0;
  const gsize size = MIN((gsize)(element[RW_EDI_ISA_COMPONENT] + 1 - header), sizeof header - 1);
  *syntax =
      (RwEdiSyntax){.separator = {header[3], (char)(has_repeats ? repeat : 0), component}, .is_x12 = true};
  syntax->terminator = read_terminator(unwrap(text, header, size));
  return TRUE;
}

static char unless_blank(char character) {
  return (char)(character == ' ' ? 0 : character);
}

static void read_una(RwEdiSyntax *syntax, RwSpan text) {
  char una[9];
  text = unwrap(text, una, sizeof una - 1);
  *syntax = (RwEdiSyntax){.separator = {una[4], unless_blank(una[7]), una[3]},
                          .terminator = read_terminator(text),
                          .release = unless_blank(una[6]),
                          .advised = true};
}

/* Some senders leave out the apostrophes, and put each segment on a line. */
static gboolean has_bare_lines(RwSpan text) {
  gsize end = 0;
  while (end < MIN(text.size, LONGEST_HEADER) && text.data[end] != '\'' && !rw_is_line_break(text.data[end]))
    end++;
  const RwSpan next = rw_edi_skip_space(rw_span_skip(text, end));
  return rw_span_has_prefix(next, "UNH+") || rw_span_has_prefix(next, "UNG+");
}

/* Elements repeat from syntax version 4 on. */
static void read_unb(RwEdiSyntax *syntax, RwSpan text) {
  char start[sizeof "UNB+UNOA:4"];
  unwrap(text, start, sizeof start - 1);
  if (!syntax->advised && start[3] == '\x1D')
    *syntax = (RwEdiSyntax){.separator = {'\x1D', 0, '\x1F'}, .terminator = '\x1C'};
  else if (!syntax->advised)
    *syntax = (RwEdiSyntax){.separator = {(char)(start[3] == '+' ? '+' : 0), '*', ':'},
                            .terminator = (char)(has_bare_lines(text) ? '\n' : '\''),
                            .release = '?'};
  if (start[sizeof start - 2] != '4')
    syntax->separator[RW_EDI_REPEAT] = 0;
  syntax->advised = false;
}

gboolean rw_edi_read_syntax(RwEdiSyntax *syntax, RwSpan text) {
  if (!rw_edi_starts_interchange(syntax, text)) {
    syntax->advised = false;
    return TRUE;
  }
  RwEdiSyntax next = *syntax;
  if (syntax->is_x12 && !read_isa(&next, text))
    return FALSE;
  if (rw_edi_starts_with(text, "UNA"))
    read_una(&next, text);
  else if (!syntax->is_x12)
    read_unb(&next, text);
  if (!is_usable(&next))
    return FALSE;
  *syntax = next;
  return TRUE;
}

gboolean rw_edi_fail_syntax(const RwEdiSyntax *syntax, GError **error) {
  return rw_fail(error, RW_ERROR_INVALID, "%s",
                 syntax->is_x12
                     ? _("ISA must have 16 elements and a terminator, and its delimiters must be "
                         "different single bytes that are not letters, digits or blanks")
                     : _("UNA must give six characters, and the delimiters among them must differ. "
                         "Without UNA, a message starts with UNB+"));
}
