#include "engine/core/error.h"
#include "engine/map/transformer.h"

#include <glib/gi18n.h>
#include <math.h>

#define DIGITS "0123456789"
#define SURE_DIGITS 15

char *rw_number_normalise(const char *text, GError **error) {
  const char *at = text + strspn(text, " ");
  const char *sign = *at == '-' ? "-" : "";
  at += *at == '-' || *at == '+';
  RwSpan whole = {at, strspn(at, DIGITS)};
  at = rw_span_end(whole) + (*rw_span_end(whole) == '.');
  const RwSpan fraction = {at, strspn(at, DIGITS)};
  RwSpan exponent = {rw_span_end(fraction), 0};
  if (g_ascii_tolower(*exponent.data) == 'e') {
    const gsize start = exponent.data[1] == '-' || exponent.data[1] == '+' ? 2 : 1;
    exponent.size = g_ascii_isdigit(exponent.data[start]) ? start + strspn(exponent.data + start, DIGITS) : 0;
  }
  if (whole.size + fraction.size == 0 || rw_span_end(exponent)[strspn(rw_span_end(exponent), " ")]) {
    rw_fail(error, RW_ERROR_INVALID, _("“%.60s” is not a number such as -12.5"), text);
    return NULL;
  }

  while (rw_span_has_prefix(whole, "0"))
    whole = rw_span_skip(whole, 1);
  return g_strdup_printf("%s%s%.*s%s%.*s", sign, whole.size ? "" : "0", (int)whole.size, whole.data,
                         fraction.size ? "." : "", (int)(fraction.size + exponent.size), fraction.data);
}

static gboolean read_number(const char *text, double *number, GError **error) {
  g_autofree char *plain = rw_number_normalise(text, error);
  *number = plain ? g_ascii_strtod(plain, NULL) : 0;
  return plain != NULL;
}

static gboolean prepare(RwTransformer *self, RwTransformerSite site, GError **error) {
  double number = 0;
  return read_number(rw_transformer_get(self, "multiply"), &number, error) &&
         read_number(rw_transformer_get(self, "add"), &number, error);
}

/* Going by way of the digits that a double is sure of makes 2.675 round up, as it does on paper. */
static char *write_number(double number, gint64 decimals, GError **error) {
  const int whole_digits = fabs(number) < 1 ? 0 : (int)floor(log10(MIN(fabs(number), 1e99))) + 1;
  const int places = decimals >= 0 ? (int)decimals : SURE_DIGITS - whole_digits;
  if (!isfinite(number) || whole_digits + MAX(places, 0) > SURE_DIGITS) {
    rw_fail(error, RW_ERROR_INVALID, _("The result has more than %d digits, and would not be exact"),
            SURE_DIGITS);
    return NULL;
  }

  char text[64];
  const double scaled = round(g_ascii_strtod(
      g_ascii_formatd(text, sizeof text, "%." G_STRINGIFY(SURE_DIGITS) "g", number * pow(10, places)), NULL));
  g_autofree char *format = g_strdup_printf("%%.%df", places);
  g_ascii_formatd(text, sizeof text, format, scaled == 0 ? 0 : scaled / pow(10, places));
  for (char *end = text + strlen(text) - 1; decimals < 0 && strchr(text, '.') && (*end == '0' || *end == '.');
       end--)
    *end = '\0';
  return g_strdup(text);
}

static char *apply(const RwTransformer *self, const char *value, RwVisit *visit, GError **error) {
  g_autofree char *text = g_strdup(value);
  if (rw_transformer_get_number(self, "comma", FALSE)) {
    if (strchr(text, '.')) {
      rw_fail(error, RW_ERROR_INVALID, _("“%.60s” has a point where a decimal comma is expected"), value);
      return NULL;
    }
    g_strdelimit(text, ",", '.');
  }

  double numbers[3] = {0};
  const char *const texts[] = {text, rw_transformer_get(self, "multiply"), rw_transformer_get(self, "add")};
  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
    if (!read_number(texts[i], &numbers[i], error))
      return NULL;
  const gint64 decimals = rw_transformer_get_number(self, "decimals", -1);
  return decimals < 0 && numbers[1] == 1 && numbers[2] == 0
             ? rw_number_normalise(text, error)
             : write_number(numbers[0] * numbers[1] + numbers[2], decimals, error);
}

static const RwSetting settings[] = {
    {.key = "multiply", .title = N_("Multiply By"), .help = N_("Done first"), .default_value = "1"},
    {.key = "add", .title = N_("Add"), .help = N_("Done after multiplying"), .default_value = "0"},
    {.key = "decimals",
     .type = RW_SETTING_INTEGER,
     .title = N_("Decimals"),
     .help = N_("A half is rounded away from zero"),
     .maximum = SURE_DIGITS},
    {.key = "comma",
     .type = RW_SETTING_BOOLEAN,
     .title = N_("Decimal Comma"),
     .help = N_("The value is written as 12,5"),
     .default_value = "false"},
    {0},
};

const RwTransformerType rw_number_transformer = {"number", N_("Number"), settings, .prepare = prepare,
                                                 .apply = apply};
