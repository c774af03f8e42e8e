/* The elements of a map, and their settings. */

#include "engine/map/map.h"
#include "engine/map/transformer.h"

#include <glib/gi18n.h>

#define WHEN(text) \
  { .key = "when", .title = N_("Condition"), .help = (text) }
#define NOTE \
  { .key = "note", .title = N_("Note"), .help = N_("What the next person should know") }

static const RwSetting root_settings[] = {
    {.key = "from",
     .type = RW_SETTING_FORMAT,
     .title = N_("Source Format"),
     .help = N_("Of the messages that come in"),
     .default_value = "hl7"},
    {.key = "to",
     .type = RW_SETTING_FORMAT,
     .title = N_("Target Format"),
     .help = N_("Of the messages that are made"),
     .required = TRUE},
    {.key = "start",
     .type = RW_SETTING_CHOICE,
     .title = N_("Start From"),
     .help = N_("A copy keeps every byte that no rule changes"),
     .default_value = "empty",
     .choices =
         (const RwChoice[]){{"empty", N_("An Empty Message")}, {"source", N_("A Copy of the Source")}, {0}}},
    {.key = "target-sample",
     .title = N_("Target Sample"),
     .help = N_("A file in the samples folder whose fields the mapper offers")},
    {.key = "from-root",
     .title = N_("Source Root"),
     .help = N_("In a submap, the path that a call’s source stands in for")},
    {.key = "to-root",
     .title = N_("Target Root"),
     .help = N_("In a submap, the path that a call’s target stands in for")},
    NOTE,
    {0},
};

static const RwSetting link_settings[] = {
    {.key = "from", .title = N_("Source"), .help = N_("A field path")},
    {.key = "value",
     .title = N_("Constant"),
     .help = N_("In place of a source. It may hold ${a field}, ${@index} and $(a variable)")},
    {.key = "to", .title = N_("Target"), .help = N_("A field path"), .required = TRUE},
    WHEN(N_("The link is made only where it holds")),
    {.key = "as",
     .type = RW_SETTING_CHOICE,
     .title = N_("Write As"),
     .help = N_("JSON writes numbers and truth values without quotes"),
     .default_value = "source",
     .choices = (const RwChoice[]){{"source", N_("In the Source")},
                                   {"text", N_("Text")},
                                   {"number", N_("Number")},
                                   {"boolean", N_("True or False")},
                                   {0}}},
    NOTE,
    {0},
};

static const RwSetting each_settings[] = {
    {.key = "from",
     .title = N_("Source List"),
     .help = N_("A path that ends in a wildcard"),
     .required = TRUE},
    {.key = "to",
     .title = N_("Target List"),
     .help = N_("A path that ends in a wildcard, if each item makes one")},
    WHEN(N_("Only the items for which it holds are taken")),
    {.key = "mode",
     .type = RW_SETTING_CHOICE,
     .title = N_("Mode"),
     .help = N_("What becomes of the items that the target list has already"),
     .default_value = "append",
     .choices =
         (const RwChoice[]){
             {"append", N_("Append")}, {"merge", N_("Merge")}, {"overwrite", N_("Overwrite")}, {0}}},
    NOTE,
    {0},
};

static const RwSetting drop_settings[] = {
    {.key = "to",
     .title = N_("Target"),
     .help = N_("What is removed. A wildcard means every one"),
     .required = TRUE},
    WHEN(N_("It is removed only where this holds")),
    NOTE,
    {0},
};

static const RwSetting call_settings[] = {
    {.key = "map", .title = N_("Submap"), .help = N_("A .map.xml file beside this one"), .required = TRUE},
    {.key = "from", .title = N_("Source"), .help = N_("Stands in for the submap’s source root")},
    {.key = "to", .title = N_("Target"), .help = N_("Stands in for the submap’s target root")},
    WHEN(N_("The submap runs only where it holds")),
    NOTE,
    {0},
};

const RwSetting *rw_map_get_settings(const char *element) {
  return g_str_equal(element, "map")    ? root_settings
         : g_str_equal(element, "link") ? link_settings
         : g_str_equal(element, "each") ? each_settings
         : g_str_equal(element, "drop") ? drop_settings
         : g_str_equal(element, "call") ? call_settings
                                        : NULL;
}

const char *rw_map_get_default(const RwOutline *node, const char *key) {
  const RwTransformerType *type = rw_transformer_type_find(node->name);
  for (const RwSetting *setting = type ? type->settings : rw_map_get_settings(node->name);
       setting && setting->key; setting++)
    if (g_str_equal(setting->key, key))
      return setting->default_value;
  return NULL;
}
