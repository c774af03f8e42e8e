/* What the values of HL7's primitive types look like. */

#include "engine/formats/hl7/private.h"

#include <glib/gi18n.h>

#define DIGITS "0123456789"

static gboolean is_number(const char *text) {
  text += *text == '+' || *text == '-';
  const gsize whole = strspn(text, DIGITS);
  text += whole + (text[whole] == '.');
  const gsize fraction = strspn(text, DIGITS);
  return whole + fraction > 0 && !text[fraction];
}

static gboolean is_sequence_id(const char *text) {
  return !text[strspn(text, DIGITS)];
}

/* Takes two digits, if they make a number from @least to @most. */
static gboolean take_pair(const char **at, guint least, guint most, guint *number) {
  if (!g_ascii_isdigit((*at)[0]) || !g_ascii_isdigit((*at)[1]))
    return FALSE;
  *number = (guint)(g_ascii_digit_value((*at)[0]) * 10 + g_ascii_digit_value((*at)[1]));
  const gboolean fits = *number >= least && *number <= most;
  *at += fits ? 2 : 0;
  return fits;
}

/* Takes as much of a date as is right, and returns whether that reached the day. */
static gboolean take_date(const char **at) {
  guint century = 0;
  guint year = 0;
  guint month = 0;
  guint day = 0;
  if (strspn(*at, DIGITS) < 4 || g_str_has_prefix(*at, "0000"))
    return FALSE;
  return take_pair(at, 0, 99, &century) && take_pair(at, 0, 99, &year) && take_pair(at, 1, 12, &month) &&
         take_pair(at, 1, g_date_get_days_in_month((GDateMonth)month, (GDateYear)(century * 100 + year)),
                   &day);
}

static void take_time(const char **at) {
  guint number = 0;
  if (!take_pair(at, 0, 23, &number) || !take_pair(at, 0, 59, &number) || !take_pair(at, 0, 59, &number))
    return;
  const gsize decimals = **at == '.' ? strspn(*at + 1, DIGITS) : 0;
  *at += decimals >= 1 && decimals <= 4 ? decimals + 1 : 0;
}

static gboolean is_zone_or_nothing(const char *text) {
  guint number = 0;
  const char *at = text + 1;
  return !*text ||
         (strchr("+-", *text) && take_pair(&at, 0, 14, &number) && take_pair(&at, 0, 59, &number) && !*at);
}

static gboolean is_date(const char *text) {
  take_date(&text);
  return !*text;
}

static gboolean is_time(const char *text) {
  const char *at = text;
  take_time(&at);
  return at > text && is_zone_or_nothing(at);
}

static gboolean is_date_and_time(const char *text) {
  const char *at = text;
  if (take_date(&at))
    take_time(&at);
  return at > text && is_zone_or_nothing(at);
}

const char *rw_hl7_check_type(const char *type, const char *text) {
  static const struct {
    const char *type;
    gboolean (*check)(const char *text);
    const char *expected;
  } types[] = {
      {"NM", is_number, N_("a number")},
      {"SI", is_sequence_id, N_("a whole number")},
      {"DT", is_date, N_("a real date in the form YYYY[MM[DD]]")},
      {"TM", is_time, N_("a real time in the form HH[MM[SS[.SSSS]]][+ZZZZ]")},
      {"DTM", is_date_and_time,
       N_("a real date and time in the form YYYY[MM[DD[HH[MM[SS[.SSSS]]]]]][+ZZZZ]")},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(types); i++)
    if (g_str_equal(type, types[i].type) && !types[i].check(text))
      return _(types[i].expected);
  return NULL;
}
