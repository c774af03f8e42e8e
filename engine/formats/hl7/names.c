/* Turns the names in a path into positions. */

#include "engine/core/error.h"
#include "engine/formats/hl7/dictionary.h"

#include <glib/gi18n.h>

#define LONGEST_COMPARED 64
#define MOST_SUGGESTIONS 3

static gboolean is_significant(char character) {
  return g_ascii_isalnum(character) || (guchar)character >= 0x80;
}

/* Only letters and digits count. A title such as “Set ID - PID” may lose the segment's @id. */
static gboolean matches(const char *title, RwSpan name, const char *id) {
  for (gsize i = 0; i < name.size; i++) {
    if (!is_significant(name.data[i]))
      continue;
    while (*title && !is_significant(*title))
      title++;
    if (g_ascii_tolower(*title++) != g_ascii_tolower(name.data[i]))
      return FALSE;
  }
  const char *rest = title;
  while (*rest && !is_significant(*rest))
    rest++;
  return !*rest || (rest > title && g_ascii_strcasecmp(rest, id) == 0);
}

/* What a name at @level could be, given the positions above it. */
static RwHl7Items list_choices(const RwHl7Path *path, guint level, guint version) {
  const RwHl7Dictionary *dictionary = rw_hl7_dictionary_get(path->definition, version);
  RwHl7Items items = rw_hl7_dictionary_fields(dictionary, path->segment);
  for (guint above = RW_HL7_FIELD; above < level; above++)
    if (above != RW_HL7_REPEAT)
      items = rw_hl7_dictionary_components(dictionary, rw_hl7_item_at(items, path->position[above])->type);
  return items;
}

static guint find_in_version(const RwHl7Path *path, guint level, RwSpan name, guint version) {
  const RwHl7Items items = version < RW_HL7_N_VERSIONS ? list_choices(path, level, version) : (RwHl7Items){0};
  for (guint i = 0; i < items.count; i++)
    if (matches(items.items[i].title, name, path->segment))
      return i + 1;
  for (guint i = 0; i < items.count; i++)
    if (matches(items.items[i].standard_title, name, path->segment))
      return i + 1;
  return 0;
}

/* @version decides if it has the name, and else the nearest that does. */
static guint find_position(const RwHl7Path *path, guint level, RwSpan name, guint version) {
  guint position = find_in_version(path, level, name, version);
  for (guint distance = 1; !position && distance < RW_HL7_N_VERSIONS; distance++) {
    position = find_in_version(path, level, name, version + distance);
    if (!position && distance <= version)
      position = find_in_version(path, level, name, version - distance);
  }
  return position;
}

/* @title as it is written in a path. Newly allocated. */
static char *spell(const char *title) {
  GString *name = g_string_new(NULL);
  for (const char *at = title; *at; at++)
    if (is_significant(*at))
      g_string_append_c(
          name,
          (char)(at > title && (is_significant(at[-1]) || at[-1] == '\'') ? *at : g_ascii_toupper(*at)));
  return g_string_free(name, FALSE);
}

/* The fewest edits that make @typed a part of @name. */
static guint count_edits(RwSpan typed, const char *name) {
  const guint size = (guint)MIN(typed.size, LONGEST_COMPARED);
  guint edits[LONGEST_COMPARED + 1];
  for (guint i = 0; i <= size; i++)
    edits[i] = i;
  guint fewest = size;
  for (; *name; name++) {
    for (guint i = 1, diagonal = 0; i <= size; i++) {
      const guint changed = diagonal + (g_ascii_tolower(*name) != g_ascii_tolower(typed.data[i - 1]));
      diagonal = edits[i];
      edits[i] = MIN(changed, MIN(edits[i], edits[i - 1]) + 1);
    }
    fewest = MIN(fewest, edits[size]);
  }
  return fewest;
}

/* The nearest names with commas between, newly allocated; empty if none is near. */
static char *suggest(const RwHl7Path *path, guint level, RwSpan typed) {
  g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  guint fewest = (guint)typed.size / 3;
  for (guint turn = 0; turn < RW_HL7_N_VERSIONS; turn++) {
    const RwHl7Items items = list_choices(path, level, (RW_HL7_USUAL_VERSION + turn) % RW_HL7_N_VERSIONS);
    for (guint i = 0; i < items.count; i++) {
      g_autofree char *name = spell(items.items[i].title);
      const guint edits = count_edits(typed, name);
      if (edits < fewest)
        g_ptr_array_set_size(names, 0);
      fewest = MIN(fewest, edits);
      if (edits == fewest && names->len < MOST_SUGGESTIONS &&
          !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        g_ptr_array_add(names, g_steal_pointer(&name));
    }
  }
  return g_strjoinv(", ", (char **)names->pdata);
}

static gboolean fail_unknown(const RwHl7Path *path, const char *text, guint level, RwSpan name,
                             GError **error) {
  g_autofree char *near = suggest(path, level, name);
  g_autofree char *typed = g_strndup(name.data, name.size);
  g_autofree char *above = g_strndup(text, path->names[level].start - 1);
  if (*near)
    return rw_fail(error, RW_ERROR_INVALID, _("In “%s”, %s has nothing called “%s”. Did you mean %s?"), text,
                   above, typed, near);
  return rw_fail(error, RW_ERROR_INVALID,
                 _("In “%s”, %s has nothing called “%s”. Give its number, or name it in a format definition"),
                 text, above, typed);
}

gboolean rw_hl7_resolve_names(RwHl7Path *path, const char *text, guint version, GError **error) {
  for (guint level = 0; level < path->depth; level++) {
    const RwSpan name = {text + path->names[level].start, path->names[level].size};
    if (name.size == 0)
      continue;
    path->position[level] = find_position(path, level, name, version);
    if (!path->position[level])
      return fail_unknown(path, text, level, name, error);
  }
  return TRUE;
}

const RwHl7Path *rw_hl7_path_for(const RwHl7Index *index, const RwPath *base, RwHl7Path *buffer,
                                 GError **error) {
  const RwHl7Path *path = (const RwHl7Path *)base;
  if (!path->named)
    return path;
  *buffer = *path;
  return rw_hl7_resolve_names(buffer, base->text, rw_hl7_version_of(index), error) ? buffer : NULL;
}
