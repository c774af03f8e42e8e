#include "engine/core/error.h"
#include "engine/core/limits.h"
#include "engine/map/transformer.h"

#include <glib/gi18n.h>

#define COUNT(name, label, least, ...)                                           \
  {                                                                              \
    .key = name, .type = RW_SETTING_INTEGER, .title = label, .minimum = (least), \
    .maximum = RW_MAX_PATH_INDEX, __VA_ARGS__                                    \
  }

static char *trim(const RwTransformer *self, const char *value, RwVisit *visit, GError **error) {
  return g_strstrip(g_strdup(value));
}

const RwTransformerType rw_trim_transformer = {"trim", N_("Trim"), .apply = trim};

/* Letter by letter, since the user's own language must not change what a route does. */
static char *change_case(const RwTransformer *self, const char *value, RwVisit *visit, GError **error) {
  GString *changed = g_string_new(NULL);
  for (const char *at = value; *at; at = g_utf8_next_char(at))
    g_string_append_unichar(
        changed,
        (self->type == &rw_upper_transformer ? g_unichar_toupper : g_unichar_tolower)(g_utf8_get_char(at)));
  return g_string_free(changed, FALSE);
}

const RwTransformerType rw_upper_transformer = {"upper", N_("Upper Case"), .apply = change_case};
const RwTransformerType rw_lower_transformer = {"lower", N_("Lower Case"), .apply = change_case};

static char *take_substring(const RwTransformer *self, const char *value, RwVisit *visit, GError **error) {
  const glong length = g_utf8_strlen(value, -1);
  const glong start = MIN(rw_transformer_get_number(self, "start", 1) - 1, length);
  return g_utf8_substring(value, start,
                          MIN(start + rw_transformer_get_number(self, "length", length), length));
}

const RwTransformerType rw_substring_transformer = {
    "substring", N_("Substring"),
    (const RwSetting[]){
        COUNT("start", N_("Start"), 1, .help = N_("The first character, from 1"), .default_value = "1"),
        COUNT("length", N_("Length"), 0, .help = N_("If empty, to the end")),
        {0}},
    .apply = take_substring};

static char *take_piece(const RwTransformer *self, const char *value, RwVisit *visit, GError **error) {
  const char *separator = rw_transformer_get(self, "at");
  g_auto(GStrv) pieces = g_strsplit(value, *separator ? separator : " ", -1);
  const gint64 number = rw_transformer_get_number(self, "piece", 1);
  return number <= g_strv_length(pieces) ? g_strdup(pieces[number - 1]) : NULL;
}

const RwTransformerType rw_split_transformer = {
    "split", N_("Split"),
    (const RwSetting[]){
        {.key = "at", .title = N_("At"), .help = N_("The text between the pieces"), .default_value = " "},
        COUNT("piece", N_("Piece"), 1, .help = N_("Which to take, from 1"), .default_value = "1"),
        {0}},
    .apply = take_piece};

static gboolean prepare_replace(RwTransformer *self, RwTransformerSite site, GError **error) {
  self->pattern = rw_pattern_new(rw_transformer_get(self, "search"),
                                 rw_transformer_get_number(self, "regex", FALSE) != 0, FALSE, error);
  return self->pattern != NULL;
}

static char *replace(const RwTransformer *self, const char *value, RwVisit *visit, GError **error) {
  return rw_pattern_replace(self->pattern, value, rw_transformer_get(self, "with"), error);
}

const RwTransformerType rw_replace_transformer = {
    "replace", N_("Replace"),
    (const RwSetting[]){{.key = "search",
                         .title = N_("Search For"),
                         .help = N_("Each place where it stands is replaced"),
                         .required = TRUE},
                        {.key = "with",
                         .title = N_("Replace With"),
                         .help = N_("After a regular expression, \\1 is its first group"),
                         .default_value = ""},
                        {.key = "regex",
                         .type = RW_SETTING_BOOLEAN,
                         .title = N_("Regular Expression"),
                         .help = N_("Perl-compatible"),
                         .default_value = "false"},
                        {0}},
    .prepare = prepare_replace, .apply = replace};

static char *surround(const RwTransformer *self, const char *value, RwVisit *visit, GError **error) {
  return g_strconcat(rw_transformer_get(self, "before"), value, rw_transformer_get(self, "after"), NULL);
}

const RwTransformerType rw_surround_transformer = {
    "surround", N_("Add Text"),
    (const RwSetting[]){
        {.key = "before", .title = N_("Before"), .help = N_("Put before the value"), .default_value = ""},
        {.key = "after", .title = N_("After"), .help = N_("Put after the value"), .default_value = ""},
        {0}},
    .apply = surround};

static char *pad(const RwTransformer *self, const char *value, RwVisit *visit, GError **error) {
  const char *with = rw_transformer_get(self, "with");
  GString *padding = g_string_new(NULL);
  for (gint64 missing = rw_transformer_get_number(self, "width", 0) - g_utf8_strlen(value, -1); missing > 0;
       missing--)
    g_string_append_unichar(padding, *with ? g_utf8_get_char(with) : ' ');
  return g_string_free(
      (rw_transformer_get_number(self, "side", 0) == 0 ? g_string_append : g_string_prepend)(padding, value),
      FALSE);
}

const RwTransformerType rw_pad_transformer = {
    "pad", N_("Pad"),
    (const RwSetting[]){
        COUNT("width", N_("Width"), 0, .help = N_("A longer value stays as it is"), .required = TRUE),
        {.key = "with", .title = N_("With"), .help = N_("One character"), .default_value = "0"},
        {.key = "side",
         .type = RW_SETTING_CHOICE,
         .title = N_("Side"),
         .help = N_("Where the padding goes"),
         .default_value = "left",
         .choices = (const RwChoice[]){{"left", N_("Left")}, {"right", N_("Right")}, {0}}},
        {0}},
    .apply = pad};

static char *fall_back(const RwTransformer *self, const char *value, RwVisit *visit, GError **error) {
  return g_strdup(value && *value ? value : rw_transformer_get(self, "value"));
}

const RwTransformerType rw_default_transformer = {
    "default", N_("Default"),
    (const RwSetting[]){{.key = "value",
                         .title = N_("Value"),
                         .help = N_("In place of one that is absent or empty"),
                         .default_value = ""},
                        {0}},
    .takes_nothing = TRUE, .apply = fall_back};
