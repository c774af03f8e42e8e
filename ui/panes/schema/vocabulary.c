#include "ui/panes/schema/vocabulary.h"

#include <glib/gi18n.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const RwSchemaAttribute of_format[] = {
    {"separator", N_("Separator"), N_("Fixed widths"), NULL},
    {"message", N_("A message is a"), N_("Default"), WORDS("", "record", "file")},
    {"terminator", N_("Record ending"), N_("Line end"), NULL},
    {"quotes", N_("Quotes"), N_("Default"), WORDS("", "true", "false")},
    {"length", N_("Record length"), N_("Any"), NULL},
    {"skip", N_("Lines to skip"), N_("None"), NULL},
    {0},
};

static const RwSchemaAttribute of_record[] = {
    {"name", N_("Name"), NULL, NULL},
    {"title", N_("Title"), NULL, NULL},
    {"repeats", N_("Repeats"), N_("Default"), WORDS("", "true", "false")},
    {"required", N_("Required"), N_("Default"), WORDS("", "true", "false")},
    {"separator", N_("Separator"), N_("The file’s"), NULL},
    {0},
};

static const RwSchemaAttribute of_field[] = {
    {"name", N_("Name"), NULL, NULL},
    {"width", N_("Width"), N_("Any"), NULL},
    {"id", N_("Record id"), N_("None"), NULL},
    {"type", N_("Type"), N_("Default"), WORDS("", "text", "number", "date")},
    {"required", N_("Required"), N_("Default"), WORDS("", "true", "false")},
    {"title", N_("Title"), NULL, NULL},
    {"pattern", N_("Pattern"), NULL, NULL},
    {"align", N_("Alignment"), N_("Default"), WORDS("", "left", "right")},
    {"pad", N_("Padding"), N_("Spaces"), NULL},
    {"separator", N_("Part separator"), N_("None"), NULL},
    {0},
};

static const RwSchemaAttribute of_use[] = {
    {"ref", N_("Entry"), NULL, NULL},
    {"name", N_("Name"), N_("The entry’s"), NULL},
    {"required", N_("Required"), N_("The entry’s"), WORDS("", "true", "false")},
    {"repeats", N_("Repeats"), N_("The entry’s"), WORDS("", "true", "false")},
    {0},
};

static const RwSchemaAttribute of_include[] = {{"format", N_("Format"), NULL, NULL}, {0}};
static const RwSchemaAttribute none[] = {{0}};

const RwSchemaElement rw_schema_elements[] = {
    [RW_SCHEMA_FORMAT] = {"format", N_("File"), "rw-text-file-symbolic", WORDS(""), of_format},
    [RW_SCHEMA_RECORD] = {"record", N_("Record"), "rw-format-file-symbolic",
                          WORDS("format", "record", "dictionary"), of_record},
    [RW_SCHEMA_FIELD] = {"field", N_("Field"), "rw-tag-symbolic", WORDS("record", "field", "dictionary"),
                         of_field},
    [RW_SCHEMA_DICTIONARY] = {"dictionary", N_("Dictionary"), "folder-symbolic", WORDS("format"), none},
    [RW_SCHEMA_USE] = {"use", N_("Dictionary Entry"), "rw-shared-symbolic", WORDS("format", "record"),
                       of_use},
    [RW_SCHEMA_INCLUDE] = {"include", N_("Included Format"), "rw-folder-in-symbolic", WORDS("format"),
                           of_include},
    {0},
};

const RwSchemaElement *rw_schema_find_element(const RwOutline *node) {
  for (const RwSchemaElement *element = rw_schema_elements; element->name; element++)
    if (rw_outline_is(node, element->name))
      return element;
  return NULL;
}
