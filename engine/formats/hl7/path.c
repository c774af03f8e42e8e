/* Parses paths such as PID-3[2].4.2, PID.PatientName.1 and OBR[2]/OBX[*]-5. */

#include "engine/core/error.h"
#include "engine/formats/cursor.h"
#include "engine/formats/hl7/dictionary.h"

#include <glib/gi18n.h>

/* These return what is wrong, or NULL. */

static const char *take_segment(const char **cursor, RwHl7Path *path) {
  for (gsize i = 0; i < 3; i++, (*cursor)++) {
    if (!(i == 0 ? g_ascii_isalpha(**cursor) : g_ascii_isalnum(**cursor)))
      return _("it must start with the three characters that name a segment");
    path->segment[i] = g_ascii_toupper(**cursor);
  }
  return rw_cursor_take_index(cursor, &path->occurrence);
}

static const char *take_segments(const char **cursor, RwHl7Path *path) {
  const char *flaw = take_segment(cursor, path);
  while (!flaw && rw_cursor_take(cursor, '/')) {
    if (path->n_leaders == RW_HL7_MOST_LEADERS)
      return _("it has too many groups");
    RwHl7Step *leader = &path->leaders[path->n_leaders++];
    memcpy(leader->segment, path->segment, sizeof leader->segment);
    leader->occurrence = path->occurrence;
    path->base.many |= path->occurrence == RW_EVERY;
    path->occurrence = 1;
    flaw = take_segment(cursor, path);
  }
  return flaw;
}

static gboolean is_letter(char character) {
  return g_ascii_isalpha(character) || (guchar)character >= 0x80;
}

static const char *take_position(const char *text, const char **cursor, RwHl7Path *path, guint level) {
  path->depth = level + 1;
  if (!is_letter(**cursor))
    return rw_cursor_take_number(cursor, &path->position[level]);
  path->named = TRUE;
  path->names[level].start = (guint)(*cursor - text);
  for (; is_letter(**cursor) || g_ascii_isdigit(**cursor) || **cursor == '_'; (*cursor)++)
    path->names[level].size++;
  return NULL;
}

static const char *take_positions(const char *text, const char **cursor, RwHl7Path *path) {
  if (!rw_cursor_take(cursor, '-') && !rw_cursor_take(cursor, '.'))
    return NULL;
  const char *flaw = take_position(text, cursor, path, RW_HL7_FIELD);
  if (!flaw && **cursor == '[') {
    path->depth = RW_HL7_REPEAT + 1;
    flaw = rw_cursor_take_index(cursor, &path->position[RW_HL7_REPEAT]);
  }
  for (guint level = RW_HL7_COMPONENT; !flaw && level < RW_HL7_N_LEVELS && rw_cursor_take(cursor, '.');
       level++)
    flaw = take_position(text, cursor, path, level);
  return flaw;
}

RwPath *rw_hl7_parse_path(const RwFormat *format, const char *text, GError **error) {
  RwHl7Path path = {.occurrence = 1, .position = {1, 1, 1, 1}, .definition = format->definition};
  const char *cursor = text;
  const char *flaw = take_segments(&cursor, &path);
  if (!flaw)
    flaw = take_positions(text, &cursor, &path);
  if (!flaw && *cursor)
    flaw = _("there is more after its end");
  if (flaw) {
    rw_fail(error, RW_ERROR_INVALID, _("“%s” is not an HL7 field path such as PID-5.1 or OBX[2]-5: %s"), text,
            flaw);
    return NULL;
  }
  if (path.named && !rw_hl7_resolve_names(&path, text, RW_HL7_USUAL_VERSION, error))
    return NULL;
  path.base.many |= path.occurrence == RW_EVERY || path.position[RW_HL7_REPEAT] == RW_EVERY;
  return g_memdup2(&path, sizeof path);
}
