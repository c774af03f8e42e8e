#include "engine/analysis/vocabulary.h"
#include "engine/core/structure.h"

#include "engine/formats/reader.h"
#include "engine/model/disk.h"
#include "engine/model/project-formats.h"
#include "engine/model/references.h"

#include <glib/gi18n.h>

#define MOST_WORDS 200U
#define MOST_FIELDS 5000U
#define MOST_SAMPLES 100U
#define LONGEST_VALUE 40

typedef struct {
  const char *text;
  const char *help;
  gboolean takes_path;
} Term;

static const Term globals[] = {
    {"input", N_("The messages that came in"), FALSE},
    {"output", N_("The messages that go on"), FALSE},
    {"require", N_("(library)"), FALSE},
    {"getVariable", N_("(name)"), FALSE},
    {"lookup", N_("(table, key)"), FALSE},
    {"lookupAll", N_("(table, key)"), FALSE},
    {"log", N_("(values…) into the history"), FALSE},
    {"generateUuid", "()", FALSE},
    {"formatDate", N_("(date, pattern)"), FALSE},
    {"parseDate", N_("(text)"), FALSE},
    {"encodeBase64", N_("(text)"), FALSE},
    {"decodeBase64", N_("(text)"), FALSE},
    {0},
};

static const Term output_members[] = {{"append", N_("(message or text)"), FALSE}, {0}};

static const Term message_members[] = {
    {"getField", N_("(path)"), TRUE},
    {"setField", N_("(path, value)"), TRUE},
    {"setRawField", N_("(path, value with its parts)"), TRUE},
    {"getRepeatCount", N_("(path)"), TRUE},
    {"getPaths", "()", FALSE},
    {"insert", N_("(path, value with its parts)"), TRUE},
    {"remove", N_("(path)"), TRUE},
    {"getProperty", N_("(name)"), FALSE},
    {"setProperty", N_("(name, value)"), FALSE},
    {"addError", N_("(cause)"), FALSE},
    {"getErrors", "()", FALSE},
    {"loadMessageSnapshot", N_("(name)"), FALSE},
    {"text", N_("The whole message"), FALSE},
    {0},
};

/* Words that start with what was typed, each once. */
typedef struct {
  GArray *words;
  GHashTable *seen;
  const char *typed;
  guint limit;
} Offers;

static void word_clear(RwWord *word) {
  g_free(word->text);
  g_free(word->help);
}

static Offers offers_new(const char *typed, guint limit) {
  const Offers offers = {g_array_new(FALSE, FALSE, sizeof(RwWord)), g_hash_table_new(g_str_hash, g_str_equal),
                         typed, limit};
  g_array_set_clear_func(offers.words, (GDestroyNotify)word_clear);
  return offers;
}

static GArray *offers_finish(const Offers *offers) {
  g_hash_table_unref(offers->seen);
  return offers->words;
}

static void offer(const Offers *offers, const char *text, const char *help) {
  if (offers->words->len >= offers->limit ||
      g_ascii_strncasecmp(text, offers->typed, strlen(offers->typed)) != 0 ||
      g_str_equal(text, offers->typed) || g_hash_table_contains(offers->seen, text))
    return;
  const RwWord word = {g_strdup(text), g_strdup(help)};
  g_array_append_val(offers->words, word);
  g_hash_table_add(offers->seen, word.text);
}

static void offer_fields_of(const Offers *offers, const RwMessage *message) {
  g_autoptr(GPtrArray) paths = rw_message_list_paths(message, NULL);
  for (guint i = 0; paths && i < MIN(paths->len, MOST_FIELDS); i++) {
    if (g_hash_table_contains(offers->seen, paths->pdata[i]))
      continue;
    g_autoptr(RwPath) path = rw_path_parse(rw_message_get_format(message), paths->pdata[i], NULL);
    g_autoptr(GPtrArray) values = path ? rw_message_get_values(message, path, NULL) : NULL;
    const char *value = values && values->len > 0 && values->pdata[0] ? values->pdata[0] : "";
    g_autofree char *start = g_utf8_substring(value, 0, MIN(g_utf8_strlen(value, -1), LONGEST_VALUE));
    offer(offers, paths->pdata[i], g_strdelimit(start, "\r\n", ' '));
  }
}

GArray *rw_list_sample_fields(const RwProject *project, const char *script) {
  const Offers offers = offers_new("", MOST_FIELDS);
  const GPtrArray *routes = rw_project_get_routes(project);
  const RwRoute *route = rw_project_find_route(project, rw_project_find_script_user(project, script).file);
  if (!route && routes->len > 0)
    route = routes->pdata[0];

  if (!route)
    return offers_finish(&offers);

  g_autoptr(GPtrArray) files = rw_project_list_samples(project, route);
  for (guint i = 0, count = 0; i < files->len && count < MOST_SAMPLES; i++) {
    g_autoptr(RwReader) reader =
        rw_reader_open(files->pdata[i], rw_project_get_route_format(project, route), (RwEncoding){0}, NULL);
    for (RwRead read;
         reader && count < MOST_SAMPLES && rw_reader_next(reader, &read, NULL) && read.kind != RW_READ_END;
         count++)
      if (read.kind == RW_READ_MESSAGE)
        offer_fields_of(&offers, read.message);
  }
  return offers_finish(&offers);
}

/* The quote or the “//” that is still open at the end of @line; else NULL. */
static const char *find_opening(const char *line) {
  const char *quote = NULL;
  for (const char *at = line; *at; at++) {
    if (!quote && g_str_has_prefix(at, "//"))
      return at;
    if (quote && *at == '\\' && at[1])
      at++;
    else if (quote ? *at == *quote : strchr("'\"`", *at) != NULL)
      quote = quote ? NULL : at;
  }
  return quote;
}

static const char *find_name_before(const char *line, const char *end) {
  while (end > line && (g_ascii_isalnum(end[-1]) || end[-1] == '_' || end[-1] == '$'))
    end--;
  return end;
}

const char *rw_find_unfinished_word(const char *line) {
  const char *opening = find_opening(line);
  return opening ? opening + 1 : find_name_before(line, line + strlen(line));
}

static void offer_properties(const Offers *offers, const RwProject *project) {
  const GPtrArray *routes = rw_project_get_routes(project);
  g_autoptr(GArray) uses = rw_uses_new();
  for (guint i = 0; i < routes->len; i++) {
    const RwRoute *route = routes->pdata[i];
    for (guint j = 0; j < route->components->len; j++)
      rw_component_list_uses(project, route, route->components->pdata[j], uses);
  }
  for (guint i = 0; i < uses->len; i++)
    if (g_array_index(uses, RwUse, i).kind == RW_USE_PROPERTY_SET && g_array_index(uses, RwUse, i).name)
      offer(offers, g_array_index(uses, RwUse, i).name, _("Property"));
}

static void offer_shared(const Offers *offers, const RwProject *project, const char *script,
                         RwFileKind kind) {
  g_autoptr(GPtrArray) names = rw_project_list_shared(project, script, kind);
  for (guint i = 0; i < names->len; i++)
    offer(offers, names->pdata[i], kind == RW_FILE_TABLE ? _("Table") : _("Library"));
}

static void offer_arguments(const Offers *offers, const RwProject *project, const char *script,
                            const GArray *fields, const char *callee) {
  const GArray *variables = rw_project_get_manifest(project)->variables;
  for (guint i = 0; g_str_equal(callee, "getVariable") && i < variables->len; i++)
    offer(offers, g_array_index(variables, RwVariable, i).name, _("Variable"));
  if (g_str_has_suffix(callee, "etProperty"))
    offer_properties(offers, project);
  if (g_str_equal(callee, "require"))
    offer_shared(offers, project, script, RW_FILE_SCRIPT);
  if (g_str_has_prefix(callee, "lookup"))
    offer_shared(offers, project, script, RW_FILE_TABLE);
  for (const Term *term = message_members; term->text; term++)
    for (guint i = 0; fields && term->takes_path && g_str_equal(callee, term->text) && i < fields->len; i++)
      offer(offers, g_array_index(fields, RwWord, i).text, g_array_index(fields, RwWord, i).help);
}

static char *copy_name_before(const char *line, const char *end) {
  const char *start = find_name_before(line, end);
  return g_strndup(start, (gsize)(end - start));
}

GArray *rw_complete_script(const RwProject *project, const char *script, const GArray *fields,
                           const char *line) {
  const char *opening = find_opening(line);
  const Offers offers = offers_new(rw_find_unfinished_word(line), MOST_WORDS);
  const char *start = opening ? opening : offers.typed;
  const char before = (char)(start > line ? start[-1] : '\0');
  g_autofree char *name = before ? copy_name_before(line, start - 1) : NULL;

  if (opening && *opening != '/' && before == '(')
    offer_arguments(&offers, project, script, fields, name);
  if (opening)
    return offers_finish(&offers);

  const Term *terms = before != '.'                 ? globals
                      : g_str_equal(name, "output") ? output_members
                                                    : message_members;
  for (const Term *term = terms; term->text; term++)
    offer(&offers, term->text, _(term->help));
  return offers_finish(&offers);
}
