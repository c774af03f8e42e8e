#include "engine/model/definitions.h"

#include "engine/core/error.h"
#include "engine/formats/formats.h"

#include <glib/gi18n.h>

static xmlDoc *read_included(const RwNeighbours *neighbours, const char *name, GError **error) {
  g_autofree char *file_name = g_strconcat(name, RW_FORMAT_SUFFIX, NULL);
  g_autoptr(GBytes) bytes = strchr(name, '/') ? NULL : neighbours->read(neighbours, file_name);
  guint line = 0;
  xmlDoc *document = bytes ? rw_xml_parse(bytes, "format", &line, error) : NULL;
  if (!bytes)
    rw_fail(error, RW_ERROR_INVALID, _("There is no %s beside this file"), file_name);
  else if (!document)
    g_prefix_error(error, "%s:%u: ", file_name, line);
  return document;
}

/* A mistake in what is included is shown at the line that includes it. */
static void move_to_line(xmlNode *node, const xmlNode *include) {
  node->line = include->line;
  RW_XML_FOR_EACH (child, node)
    move_to_line(child, include);
}

/* Each file is taken once, which also ends any cycle. */
static gboolean expand(xmlNode *root, const RwNeighbours *neighbours, guint *line, GError **error) {
  g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (xmlNode *include; (include = rw_xml_find(root, "include", NULL, NULL)); rw_xml_remove(include)) {
    const char *name = rw_xml_get(include, "format") ? rw_xml_get(include, "format") : "";
    if (!g_hash_table_add(taken, g_strdup(name)))
      continue;
    g_autoptr(xmlDoc) other = read_included(neighbours, name, error);
    *line = rw_xml_line(include);
    if (!other)
      return FALSE;
    RW_XML_FOR_EACH (node, xmlDocGetRootElement(other))
      move_to_line(xmlAddPrevSibling(include, rw_xml_add_copy(root, node)), include);
  }
  return TRUE;
}

const RwFormat *rw_definition_parse(GBytes *bytes, const RwNeighbours *neighbours, guint *line,
                                    GError **error) {
  g_autoptr(xmlDoc) document = rw_xml_parse(bytes, "format", line, error);
  xmlNode *root = document ? xmlDocGetRootElement(document) : NULL;
  return root && expand(root, neighbours, line, error) && rw_xml_get(root, "base")
             ? rw_format_define(document, line, error)
             : NULL;
}

typedef struct {
  RwNeighbours base;
  const char *folder;
} OnDisk;

static GBytes *read_from_disk(const RwNeighbours *neighbours, const char *name) {
  g_autofree char *path = g_build_filename(((const OnDisk *)neighbours)->folder, name, NULL);
  char *text = NULL;
  gsize size = 0;
  return g_file_get_contents(path, &text, &size, NULL) ? g_bytes_new_take(text, size) : NULL;
}

const RwFormat *rw_definition_load(const char *path, GError **error) {
  char *text = NULL;
  gsize size = 0;
  if (!g_file_get_contents(path, &text, &size, error))
    return NULL;

  g_autoptr(GBytes) bytes = g_bytes_new_take(text, size);
  g_autofree char *folder = g_path_get_dirname(path);
  g_autoptr(GError) failure = NULL;
  guint line = 1;
  const RwFormat *format =
      rw_definition_parse(bytes, &(const OnDisk){{read_from_disk}, folder}.base, &line, &failure);
  if (!format)
    rw_fail(error, RW_ERROR_INVALID, "%s:%u: %s", path, line,
            failure ? failure->message : _("The file has no base, so it can only be included"));
  return format;
}
