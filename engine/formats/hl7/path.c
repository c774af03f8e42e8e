/* Parses paths such as PID-5.1, OBX[*]-5 and PID-3[2].4.2. */

#include "engine/core/error.h"
#include "engine/core/limits.h"
#include "engine/formats/hl7/private.h"

#include <glib/gi18n.h>

static gboolean take(const char **cursor, char character) {
  if (**cursor != character)
    return FALSE;
  (*cursor)++;
  return TRUE;
}

/* These return what is wrong, or NULL. */

static const char *take_number(const char **cursor, guint *number) {
  if (!g_ascii_isdigit(**cursor))
    return _("a number is missing");
  for (*number = 0; g_ascii_isdigit(**cursor); (*cursor)++) {
    *number = *number * 10 + (guint)g_ascii_digit_value(**cursor);
    if (*number > RW_MAX_PATH_INDEX)
      return _("a number is above a million");
  }
  return *number == 0 ? _("positions count from 1") : NULL;
}

static const char *take_index(const char **cursor, guint *index) {
  const char *flaw = NULL;
  if (take(cursor, '*'))
    *index = RW_HL7_EVERY;
  else
    flaw = take_number(cursor, index);
  return flaw || take(cursor, ']') ? flaw : _("a “]” is missing");
}

static const char *take_segment(const char **cursor, RwHl7Path *path) {
  for (gsize i = 0; i < 3; i++, (*cursor)++) {
    if (!(i == 0 ? g_ascii_isalpha(**cursor) : g_ascii_isalnum(**cursor)))
      return _("it must start with the three characters that name a segment");
    path->segment[i] = g_ascii_toupper(**cursor);
  }
  return take(cursor, '[') ? take_index(cursor, &path->occurrence) : NULL;
}

static const char *take_positions(const char **cursor, RwHl7Path *path) {
  if (!take(cursor, '-') && !take(cursor, '.'))
    return NULL;
  path->depth = RW_HL7_FIELD + 1;
  const char *flaw = take_number(cursor, &path->position[RW_HL7_FIELD]);
  if (!flaw && take(cursor, '[')) {
    path->depth = RW_HL7_REPEAT + 1;
    flaw = take_index(cursor, &path->position[RW_HL7_REPEAT]);
  }
  for (guint level = RW_HL7_COMPONENT; !flaw && level < RW_HL7_N_LEVELS && take(cursor, '.'); level++) {
    path->depth = level + 1;
    flaw = take_number(cursor, &path->position[level]);
  }
  return flaw;
}

RwPath *rw_hl7_parse_path(const RwFormat *format, const char *text, GError **error) {
  RwHl7Path path = {.occurrence = 1, .position = {1, 1, 1, 1}};
  const char *cursor = text;
  const char *flaw = take_segment(&cursor, &path);
  if (!flaw)
    flaw = take_positions(&cursor, &path);
  if (!flaw && *cursor)
    flaw = _("there is more after its end");
  if (flaw) {
    rw_fail(error, RW_ERROR_INVALID, _("“%s” is not an HL7 field path such as PID-5.1 or OBX[2]-5: %s"), text,
            flaw);
    return NULL;
  }
  path.base.many = path.occurrence == RW_HL7_EVERY || path.position[RW_HL7_REPEAT] == RW_HL7_EVERY;
  return g_memdup2(&path, sizeof path);
}
