#include "engine/map/transformer.h"

#include "engine/core/error.h"
#include "engine/expr/template.h"

#include <glib/gi18n.h>

static const RwTransformerType *const types[] = {
    &rw_lookup_transformer,   &rw_date_transformer,
    &rw_number_transformer,   &rw_default_transformer,
    &rw_trim_transformer,     &rw_upper_transformer,
    &rw_lower_transformer,    &rw_substring_transformer,
    &rw_split_transformer,    &rw_replace_transformer,
    &rw_surround_transformer, &rw_pad_transformer,
    &rw_function_transformer, NULL,
};

const RwTransformerType *const *rw_transformer_type_list(void) {
  return types;
}

const RwTransformerType *rw_transformer_type_find(const char *name) {
  const RwTransformerType *const *type = types;
  while (*type && !g_str_equal((*type)->name, name))
    type++;
  return *type;
}

static const RwSetting *find_setting(const RwSetting *settings, const char *key) {
  return rw_descriptor_find_setting(&(RwDescriptor){.settings = settings}, key);
}

static gboolean parse_number(const RwSetting *setting, const char *text, gint64 *number) {
  if (setting->type == RW_SETTING_INTEGER)
    return g_ascii_string_to_signed(text, 10, setting->minimum, setting->maximum, number, NULL);
  if (setting->type == RW_SETTING_BOOLEAN) {
    *number = g_str_equal(text, "true");
    return *number || g_str_equal(text, "false");
  }
  for (*number = 0; setting->choices && setting->choices[*number].value; (*number)++)
    if (g_str_equal(setting->choices[*number].value, text))
      return TRUE;
  return !setting->choices;
}

gboolean rw_outline_check_settings(const RwOutline *node, const RwSetting *settings, GError **error) {
  for (guint i = 0; i < node->attributes->len; i++) {
    const RwPair *pair = &g_array_index(node->attributes, RwPair, i);
    const RwSetting *setting = find_setting(settings, pair->name);
    gint64 number = 0;
    if (!setting)
      return rw_fail(error, RW_ERROR_INVALID, _("<%s> has no setting “%s”"), node->name, pair->name);
    if (!parse_number(setting, pair->value, &number))
      return rw_fail(error, RW_ERROR_INVALID, _("“%s” cannot be “%s”"), pair->name, pair->value);
  }
  for (const RwSetting *setting = settings; setting && setting->key; setting++)
    if (setting->required && !rw_outline_get(node, setting->key))
      return rw_fail(error, RW_ERROR_INVALID, _("<%s> needs a value for “%s”"), node->name, setting->key);
  return TRUE;
}

RwTransformer *rw_transformer_new(const RwOutline *node, RwTransformerSite site, GError **error) {
  const RwTransformerType *type = rw_transformer_type_find(node->name);
  if (!type) {
    rw_fail(error, RW_ERROR_INVALID, _("There is no transformer <%s>"), node->name);
    return NULL;
  }
  RwTransformer *transformer = g_new(RwTransformer, 1);
  *transformer = (RwTransformer){
      type, node, .templates = g_ptr_array_new_with_free_func((GDestroyNotify)rw_template_free)};
  if (!rw_outline_check_settings(node, type->settings, error) ||
      (type->prepare && !type->prepare(transformer, site, error)))
    g_clear_pointer(&transformer, rw_transformer_free);
  return transformer;
}

void rw_transformer_free(RwTransformer *transformer) {
  g_clear_pointer(&transformer->pattern, rw_pattern_free);
  g_clear_pointer(&transformer->lookup, rw_lookup_free);
  g_clear_pointer(&transformer->script, rw_script_free);
  g_ptr_array_unref(transformer->templates);
  g_free(transformer);
}

const char *rw_transformer_get(const RwTransformer *transformer, const char *key) {
  const char *written = rw_outline_get(transformer->node, key);
  return written ? written : find_setting(transformer->type->settings, key)->default_value;
}

gint64 rw_transformer_get_number(const RwTransformer *transformer, const char *key, gint64 otherwise) {
  const char *text = rw_transformer_get(transformer, key);
  if (text)
    parse_number(find_setting(transformer->type->settings, key), text, &otherwise);
  return otherwise;
}
