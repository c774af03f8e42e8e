/* The transformers that ask something else in the project: a table, or a library's function. */

#include "engine/core/error.h"
#include "engine/core/json.h"
#include "engine/expr/template.h"
#include "engine/map/transformer.h"

#include <glib/gi18n.h>

static GStrv split_list(const char *text) {
  GStrv items = g_strsplit(text ? text : "", ",", -1);
  for (char **item = items; *item; item++)
    g_strstrip(*item);
  return items;
}

static gboolean prepare_lookup(RwTransformer *self, RwTransformerSite site, GError **error) {
  g_auto(GStrv) keys = split_list(rw_transformer_get(self, "key"));
  g_auto(GStrv) others = split_list(rw_transformer_get(self, "with"));
  if (MAX(g_strv_length(keys), 1) != g_strv_length(others) + 1)
    return rw_fail(error, RW_ERROR_INVALID, _("“with” needs a value for each key column after the first"));
  for (char **other = others; *other; other++) {
    RwTemplate *template = rw_template_compile(*other, site.scope, error);
    if (!template)
      return FALSE;
    g_ptr_array_add(self->templates, template);
  }

  const RwLookupOptions options = {
      rw_transformer_get(self, "table"), (const char *const *)keys, rw_transformer_get(self, "column"),
      (RwMissPolicy)rw_transformer_get_number(self, "on-miss", 0), rw_transformer_get(self, "default")};
  self->lookup = rw_lookup_new(site.project, site.path, options, error);
  return self->lookup != NULL;
}

static char *look_up(const RwTransformer *self, const char *value, RwVisit *visit, GError **error) {
  g_auto(GStrv) values = g_new0(char *, self->templates->len + 2);
  values[0] = g_strdup(value);
  for (guint i = 0; i < self->templates->len; i++) {
    values[i + 1] = rw_template_render(self->templates->pdata[i], visit->message, NULL, error);
    if (!values[i + 1])
      return NULL;
  }
  return rw_lookup_run(self->lookup, (const char *const *)values, visit, error);
}

static const RwSetting lookup_settings[] = {
    {.key = "table",
     .type = RW_SETTING_TABLE,
     .title = N_("Table"),
     .help = N_("A file in a tables folder"),
     .required = TRUE},
    {.key = "key",
     .title = N_("Key Columns"),
     .help = N_("With commas between. The value is sought in the first. If empty, the table’s first")},
    {.key = "with", .title = N_("Other Keys’ Values"), .help = N_("Such as ${MSH-4}, with commas between")},
    {.key = "column", .title = N_("Result Column"), .help = N_("If empty, the first that is no key")},
    {.key = "on-miss",
     .type = RW_SETTING_CHOICE,
     .title = N_("On a Miss"),
     .help = N_("Each miss is counted"),
     .default_value = "error",
     .choices = rw_miss_choices},
    {.key = "default", .title = N_("Default"), .help = N_("What a miss gives, if that is chosen")},
    {0},
};

const RwTransformerType rw_lookup_transformer = {"lookup", N_("Lookup"), lookup_settings,
                                                 .prepare = prepare_lookup, .apply = look_up};

/* The value goes to the function, and comes back, in a property of a message that is then dropped. */
#define CARRIER "map.value"

static gboolean prepare_function(RwTransformer *self, RwTransformerSite site, GError **error) {
  const char *library = rw_transformer_get(self, "library");
  if (!rw_project_find_library(site.project, site.path, library))
    return rw_fail(error, RW_ERROR_INVALID,
                   _("There is no library “%s” in the locker’s or the project’s “%s” folder"), library,
                   RW_LIBRARY_FOLDER);

  g_autoptr(json_object) library_name = rw_json_string(library);
  g_autoptr(json_object) function_name = rw_json_string(rw_transformer_get(self, "name"));
  char *text = g_strdup_printf("output.append(input[0]).setProperty('" CARRIER
                               "', require(%s)[%s](input[0].getProperty('" CARRIER "'), input[0]) ?? null);",
                               rw_json_write(library_name), rw_json_write(function_name));
  g_autoptr(GBytes) source = g_bytes_new_take(text, strlen(text));
  self->script = rw_script_new(site.path, source, site.scope, error);
  return self->script != NULL;
}

static char *call_function(const RwTransformer *self, const char *value, RwVisit *visit, GError **error) {
  g_autoptr(RwMessage) carrier = rw_message_with_property(visit->message, CARRIER, value);
  g_autoptr(GArray) emitted = rw_emitted_array_new();
  RwVisit inner = *visit;
  inner.message = carrier;
  inner.emitted = emitted;
  const gboolean ok = rw_script_run(self->script, &inner, error);
  visit->log = inner.log;
  visit->misses = inner.misses;
  return ok ? g_strdup(rw_message_get_property(g_array_index(emitted, RwEmitted, 0).message, CARRIER)) : NULL;
}

static const RwSetting function_settings[] = {
    {.key = "library", .title = N_("Library"), .help = N_("A script in a lib folder"), .required = TRUE},
    {.key = "name",
     .title = N_("Function"),
     .help = N_("It gets the value and the message, and returns text or null"),
     .required = TRUE},
    {0},
};

const RwTransformerType rw_function_transformer = {"function", N_("Library Function"), function_settings,
                                                   .prepare = prepare_function, .apply = call_function};
