/* Dates are rewritten part by part, and never by way of a moment in time, so they keep their precision and
 * zone. */

#include "engine/core/error.h"
#include "engine/map/transformer.h"

#include <glib/gi18n.h>

enum {
  YEAR,
  MONTH,
  DAY,
  HOUR,
  MINUTE,
  SECOND,
  FRACTION,
  ZONE,
  N_PARTS
};

/* A part that is not given is empty. The zone is such as +0100. */
typedef struct {
  char parts[N_PARTS][10];
} Date;

static const char *const tokens[N_PARTS] = {"yyyy", "MM", "dd", "HH", "mm", "ss", "SSS", "Z"};

/* These two end wherever the date does. */
#define HL7 "yyyyMMddHHmmss.SSSZ"
#define ISO "yyyy-MM-dd'T'HH:mm:ss.SSSZ"

/* A pattern's next part, and the text before it. */
typedef struct {
  char before[32];
  int part;     /* N_PARTS at the end, and -1 for a letter that means nothing */
  gsize digits; /* 1 for as many as it takes */
} Piece;

static Piece take_piece(const char **pattern) {
  Piece piece = {.part = N_PARTS};
  gsize size = 0;
  for (gboolean quoted = FALSE; **pattern && (quoted || !g_ascii_isalpha(**pattern)); (*pattern)++) {
    quoted ^= **pattern == '\'';
    if (**pattern != '\'' && size + 1 < sizeof piece.before)
      piece.before[size++] = **pattern;
  }
  if (!**pattern)
    return piece;

  piece.digits = strspn(*pattern, (const char[]){**pattern, '\0'});
  for (piece.part = N_PARTS - 1; piece.part >= 0 && tokens[piece.part][0] != **pattern;)
    piece.part--;
  if (piece.part >= 0 && piece.digits != strlen(tokens[piece.part]) &&
      (piece.digits != 1 || piece.part == YEAR))
    piece.part = -1;
  *pattern += piece.digits;
  return piece;
}

static const char *get_pattern(const RwTransformer *self, const char *key) {
  const char *name = rw_transformer_get(self, key);
  return g_str_equal(name, "hl7") ? HL7 : g_str_equal(name, "iso") ? ISO : name;
}

static gboolean is_standard(const char *pattern) {
  return g_str_equal(pattern, HL7) || g_str_equal(pattern, ISO);
}

static gboolean read_zone(const char **at, char *zone) {
  if (**at == 'Z') {
    (*at)++;
    return g_strlcpy(zone, "+0000", sizeof "+0000") > 0;
  }
  if ((**at != '+' && **at != '-') || strspn(*at + 1, "0123456789") < 2)
    return FALSE;
  const char *minutes = *at + 3 + ((*at)[3] == ':');
  if (strspn(minutes, "0123456789") != 2 || g_ascii_strtoll(minutes, NULL, 10) > 59)
    return FALSE;
  g_snprintf(zone, sizeof "+0000", "%.3s%.2s", *at, minutes);
  *at = minutes + 2;
  return strncmp(zone + 1, "14", 2) <= 0;
}

static gboolean read_piece(const char **at, Piece piece, Date *date) {
  if (!g_str_has_prefix(*at, piece.before) &&
      !(piece.part == HOUR && g_str_equal(piece.before, "T") && **at == ' '))
    return FALSE;
  const char *start = *at + strlen(piece.before);
  if (piece.part == ZONE) {
    *at = start;
    return read_zone(at, date->parts[ZONE]);
  }

  const gsize most = piece.part == FRACTION ? sizeof date->parts[0] - 1 : MAX(piece.digits, 2);
  const gsize count = piece.part == N_PARTS ? 0 : MIN(strspn(start, "0123456789"), most);
  if (piece.part < N_PARTS && count < (piece.part == FRACTION ? 1 : piece.digits))
    return FALSE;
  if (piece.part < N_PARTS)
    g_snprintf(date->parts[piece.part], sizeof date->parts[0], "%s%.*s",
               count == 1 && piece.part != FRACTION ? "0" : "", (int)count, start);
  *at = start + count;
  return TRUE;
}

static int number_of(const Date *date, int part, int otherwise) {
  return *date->parts[part] ? (int)g_ascii_strtoll(date->parts[part], NULL, 10) : otherwise;
}

static gboolean exists(const Date *date) {
  return number_of(date, MONTH, 1) <= 12 &&
         g_date_valid_dmy((GDateDay)number_of(date, DAY, 1), (GDateMonth)number_of(date, MONTH, 1),
                          (GDateYear)number_of(date, YEAR, 2000)) &&
         number_of(date, HOUR, 0) < 24 && number_of(date, MINUTE, 0) < 60 && number_of(date, SECOND, 0) <= 60;
}

static gboolean read_date(const char *text, const char *pattern, Date *date) {
  const gboolean may_end = is_standard(pattern);
  for (Piece piece = {0}; piece.part != N_PARTS;) {
    piece = take_piece(&pattern);
    if (may_end && piece.part > YEAR) {
      const char *rest = text;
      char zone[sizeof date->parts[0]] = "";
      if (!*text || (read_zone(&rest, zone) && !*rest)) {
        g_strlcpy(date->parts[ZONE], zone, sizeof zone);
        break;
      }
    }
    if (!read_piece(&text, piece, date) || (piece.part == N_PARTS && *text))
      return FALSE;
  }
  return exists(date);
}

/* ISO 8601 gives a zone only to a time, and a time its minutes. */
static char *write_standard(const Date *date, const char *pattern) {
  const gboolean is_iso = g_str_equal(pattern, ISO);
  GString *text = g_string_new(NULL);
  for (Piece piece = take_piece(&pattern); piece.part < ZONE && *date->parts[piece.part];
       piece = take_piece(&pattern))
    g_string_append_printf(text, "%s%.*s", piece.before, is_iso ? 9 : 4, date->parts[piece.part]);
  if (is_iso && *date->parts[HOUR] && !*date->parts[MINUTE])
    g_string_append(text, ":00");
  if (*date->parts[ZONE] && (!is_iso || *date->parts[HOUR]))
    g_string_append_printf(text, "%.3s%s%s", date->parts[ZONE], is_iso ? ":" : "", date->parts[ZONE] + 3);
  return g_string_free(text, FALSE);
}

/* A time that is not given is midnight. Nothing else is made up. */
static char *write_custom(const Date *date, const char *pattern) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (Piece piece = {0}; piece.part != N_PARTS;) {
    piece = take_piece(&pattern);
    g_string_append(text, piece.before);
    if (piece.part == N_PARTS)
      break;
    if (!*date->parts[piece.part] && (piece.part < HOUR || piece.part == ZONE))
      return NULL;
    if (piece.part == ZONE)
      g_string_append(text, date->parts[ZONE]);
    else if (piece.part == FRACTION)
      g_string_append_printf(text, "%.3s%s", date->parts[FRACTION],
                             &"000"[MIN(strlen(date->parts[FRACTION]), 3)]);
    else
      g_string_append_printf(text, "%0*d", (int)piece.digits, number_of(date, piece.part, 0));
  }
  return g_string_free(g_steal_pointer(&text), FALSE);
}

static gboolean prepare(RwTransformer *self, RwTransformerSite site, GError **error) {
  for (const char *const *key = (const char *const[]){"from", "to", NULL}; *key; key++) {
    const char *pattern = get_pattern(self, *key);
    for (Piece piece = {0}; piece.part != N_PARTS;)
      if ((piece = take_piece(&pattern)).part < 0)
        return rw_fail(
            error, RW_ERROR_INVALID,
            _("A date is hl7, iso, or a pattern of yyyy, MM, dd, HH, mm, ss, SSS and Z with other letters in quotes"));
  }
  const char *zone = rw_transformer_get(self, "zone");
  return !zone || (read_zone(&zone, (Date){0}.parts[ZONE]) && !*zone) ||
         rw_fail(error, RW_ERROR_INVALID, _("A zone is such as +01:00 or Z"));
}

static char *apply(const RwTransformer *self, const char *value, RwVisit *visit, GError **error) {
  Date date = {0};
  g_autofree char *text = g_strstrip(g_strdup(value));
  if (!read_date(text, get_pattern(self, "from"), &date)) {
    rw_fail(error, RW_ERROR_INVALID, _("“%.60s” is not a date in the form %s"), value,
            rw_transformer_get(self, "from"));
    return NULL;
  }

  const char *zone = rw_transformer_get(self, "zone");
  if (zone && !*date.parts[ZONE] && *date.parts[HOUR])
    read_zone(&zone, date.parts[ZONE]);
  const char *pattern = get_pattern(self, "to");
  char *result = !is_standard(pattern) ? write_custom(&date, pattern)
                 : *date.parts[YEAR]   ? write_standard(&date, pattern)
                                       : NULL;
  if (!result)
    rw_fail(error, RW_ERROR_INVALID, _("“%.60s” lacks a part of the form %s"), value,
            rw_transformer_get(self, "to"));
  return result;
}

static const RwSetting settings[] = {
    {.key = "from",
     .title = N_("From"),
     .help = N_("hl7, iso, or a pattern such as dd/MM/yyyy"),
     .default_value = "hl7"},
    {.key = "to",
     .title = N_("To"),
     .help = N_("hl7 and iso keep the date’s precision"),
     .default_value = "iso"},
    {.key = "zone", .title = N_("Zone"), .help = N_("For times that have none, such as +01:00")},
    {0},
};

const RwTransformerType rw_date_transformer = {"date", N_("Date"), settings, .prepare = prepare,
                                               .apply = apply};
