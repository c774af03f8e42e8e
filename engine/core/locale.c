#include "engine/core/locale.h"

#include "config.h"

#include <glib/gi18n.h>
#include <langinfo.h>
#include <locale.h>

void rw_locale_init(void) {
  setlocale(LC_ALL, "");
  /* Services and containers often have no locale, and GLib would then print “?” for all that is not ASCII. */
  if (g_str_equal(nl_langinfo(CODESET), "ANSI_X3.4-1968"))
    setlocale(LC_CTYPE, "C.UTF-8");
  bindtextdomain(GETTEXT_PACKAGE, RW_LOCALE_DIR);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  textdomain(GETTEXT_PACKAGE);
}
