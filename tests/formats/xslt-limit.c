/* A program of its own, without folders of its own, so that it needs no suppression of leaks. */

#include "engine/formats/xml/stylesheet.h"
#include "tests/formats/documents.h"

#define DEEPER "<xsl:call-template name='t'><xsl:with-param name='n' select='$n + 1'/></xsl:call-template>"

static void test_a_transform_cannot_run_for_ever(void) {
  static const char text[] =
      "<xsl:stylesheet version='1.0' xmlns:xsl='http://www.w3.org/1999/XSL/Transform'>"
      "<xsl:template match='/' name='t'><xsl:param name='n' select='0'/>"
      "<xsl:if test='$n &lt; 99'>" DEEPER DEEPER "</xsl:if></xsl:template></xsl:stylesheet>";
  g_autoptr(GBytes) bytes = g_bytes_new_static(text, sizeof text - 1);
  g_autoptr(GError) error = NULL;
  guint line = 0;
  g_autoptr(RwStylesheet) stylesheet = rw_stylesheet_new(bytes, "a.xsl", &(RwNeighbours){0}, &line, &error);
  g_assert_no_error(error);
  g_assert_null(rw_stylesheet_transform(stylesheet, xml("<a/>"), &error));
  rw_assert_invalid(&error, "limit");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/formats/xslt-limit/a-transform-cannot-run-for-ever",
                  test_a_transform_cannot_run_for_ever);
  return g_test_run();
}
