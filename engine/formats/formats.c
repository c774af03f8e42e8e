#include "engine/formats/formats.h"

#include "engine/core/error.h"
#include "engine/formats/csv/csv.h"
#include "engine/formats/edi/edi.h"
#include "engine/formats/flat/flat.h"
#include "engine/formats/hl7/hl7.h"
#include "engine/formats/json/json.h"
#include "engine/formats/raw.h"
#include "engine/formats/xml/xml.h"

#include <glib/gi18n.h>

#define DIGEST_LENGTH 24

/* In the order in which they are tried on a file. */
static const RwFormat *const formats[] = {
    &rw_hl7_format,  &rw_x12_format, &rw_edifact_format, &rw_xml_format,
    &rw_json_format, &rw_csv_format, &rw_flat_format, &rw_raw_format,     NULL,
};

G_LOCK_DEFINE_STATIC(defined);
static GHashTable *defined;

const RwFormat *const *rw_format_list(void) {
  return formats;
}

static const RwFormat *find_built_in(const char *name) {
  const RwFormat *const *format = formats;
  while (*format && g_ascii_strcasecmp((*format)->name, name) != 0)
    format++;
  return *format;
}

static const RwFormat *find_defined(const char *name) {
  return defined ? g_hash_table_lookup(defined, name) : NULL;
}

const RwFormat *rw_format_find(const char *name) {
  const RwFormat *format = find_built_in(name);
  if (format)
    return format->needs_definition ? NULL : format;
  G_LOCK(defined);
  format = find_defined(name);
  G_UNLOCK(defined);
  return format;
}

const RwFormat *rw_format_get_default(void) {
  return formats[0];
}

const RwFormat *rw_format_detect(RwSpan head, const char *file_name) {
  for (const RwFormat *const *format = formats; *format; format++)
    if ((*format)->recognise && (*format)->recognise(head))
      return *format;

  g_autofree char *name = g_ascii_strdown(file_name, -1);
  for (const RwFormat *const *format = formats; *format; format++)
    for (const char *const *extension = (*format)->extensions; (*format)->recognise && *extension;
         extension++)
      if (g_str_has_suffix(name, *extension))
        return *format;
  return NULL;
}

static const RwFormat *add_defined(const RwFormat *base, xmlNode *root, const char *name, RwSpan text,
                                   guint *line, GError **error) {
  RwFormat format = *base;
  format.definition = base->define(root, line, error);
  if (!format.definition)
    return NULL;

  format.name = g_strdup(name);
  format.base = base;
  format.needs_definition = FALSE;
  format.definition_text = g_strndup(text.data, text.size);
  if (rw_xml_get(root, "name"))
    format.title = g_strdup(rw_xml_get(root, "name"));
  if (!defined)
    defined = g_hash_table_new(g_str_hash, g_str_equal);
  g_hash_table_insert(defined, (char *)format.name, g_memdup2(&format, sizeof format));
  return find_defined(name);
}

const RwFormat *rw_format_define(xmlDoc *document, guint *line, GError **error) {
  xmlNode *root = xmlDocGetRootElement(document);
  const RwFormat *base = rw_xml_get(root, "base") ? find_built_in(rw_xml_get(root, "base")) : NULL;
  *line = rw_xml_line(root);
  if (!base || !base->define) {
    rw_fail(error, RW_ERROR_INVALID, _("<format> needs base=\"flat\", base=\"csv\" or base=\"hl7\""));
    return NULL;
  }

  g_autoptr(GBytes) text = rw_xml_write(document);
  g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, text);
  g_autofree char *name = g_strdup_printf("%s:%.*s", base->name, DIGEST_LENGTH, digest);
  G_LOCK(defined);
  const RwFormat *format = find_defined(name);
  if (!format)
    format = add_defined(base, root, name, rw_span_of_bytes(text), line, error);
  G_UNLOCK(defined);
  return format;
}

const RwFormat *rw_format_define_from_text(const char *text, GError **error) {
  guint line = 0;
  g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
  g_autoptr(xmlDoc) document = rw_xml_parse(bytes, "format", &line, error);
  return document ? rw_format_define(document, &line, error) : NULL;
}
