#include "app/cli/reading.h"

#include "engine/core/charset.h"
#include "engine/core/error.h"
#include "engine/formats/formats.h"
#include "engine/model/definitions.h"

#include <glib/gi18n.h>

void rw_reading_options_clear(RwReadingOptions *options) {
  g_free(options->format);
  g_free(options->charset);
}

const RwFormat *rw_command_find_format(const char *argument, GError **error) {
  if (rw_format_find(argument))
    return rw_format_find(argument);
  if (g_file_test(argument, G_FILE_TEST_EXISTS))
    return rw_definition_load(argument, error);

  g_autoptr(GString) names = g_string_new(NULL);
  for (const RwFormat *const *format = rw_format_list(); *format; format++)
    if (!(*format)->needs_definition)
      g_string_append_printf(names, "%s, ", (*format)->name);
  rw_fail(error, RW_ERROR_INVALID, _("There is no format “%s”. Give one of %sor a .format.xml file"),
          argument, names->str);
  return NULL;
}

gboolean rw_reading_options_resolve(const RwReadingOptions *options, const RwFormat **format,
                                    RwEncoding *encoding, GError **error) {
  *encoding = (RwEncoding){options->charset ? g_intern_string(rw_charset_resolve(options->charset)) : NULL,
                           options->forced};
  if (options->charset && !rw_charset_is_usable(encoding->charset))
    return rw_fail(error, RW_ERROR_INVALID,
                   _("“%s” is not a character set such as UTF-8, 8859/1 or windows-1252"), options->charset);
  *format = options->format ? rw_command_find_format(options->format, error) : NULL;
  return *format || !options->format;
}
