#include "tests/support/process.h"
#include "tests/support/support.h"

#define CLINIC rw_test_source_path("data/examples/clinic")

static const char *page(const char *name) {
  return rw_test_read(rw_test_path(rw_test_format("manual/%s", name)));
}

static void assert_links_lead_somewhere(const char *html) {
  for (const char *at = strstr(html, "href=\""); at; at = strstr(at + 1, "href=\"")) {
    const char *start = at + strlen("href=\"");
    g_auto(GStrv) parts = g_strsplit(rw_test_keep(g_strndup(start, strcspn(start, "\""))), "#", 2);
    const char *target = *parts[0] ? page(parts[0]) : html;
    if (parts[1])
      rw_assert_contains(target, rw_test_format("id=\"%s\"", parts[1]));
  }
}

static void test_manual(void) {
  g_auto(RwResult) result = RW_CLI("doc", CLINIC, "-o", rw_test_path("manual"));
  g_assert_cmpstr(result.err, ==, "");
  g_assert_cmpint(result.status, ==, 0);
  for (const char *const *name = rw_test_list_files(rw_test_path("manual")); *name; name++)
    if (g_str_has_suffix(*name, ".html"))
      assert_links_lead_somewhere(page(*name));

  rw_assert_contains(
      page("index.html"),
      "<code>lab.example.org</code> <small>Production</small></td><td><a href=\"page-lab.html#lab\">");
  rw_assert_contains(page("index.html"),
                     "Archive › Note the type</a></td><td><a href=\"page-archive.html#files\">");
  rw_assert_contains(page("page-admissions.html"), "Tells the lab about patients");
  rw_assert_contains(page("page-admissions.html"), "family.toUpperCase()");
  rw_assert_contains(page("page-lab.html"), "<code>$(LabPort)</code> <small>= 2576</small>");
  rw_assert_contains(page("page-admissions.svg"), "<svg");
}

static void test_text_stays_text(void) {
  const char *project =
      rw_test_write_project("id='../x' name='&lt;script>'",
                            "<note>&lt;script></note><output id='a' type='sink' name='&lt;script>'/>");
  rw_test_write("project/lib/a.js", "</pre><script>");
  g_auto(RwResult) result = RW_CLI("doc", project, "-o", rw_test_path("manual"));
  g_assert_cmpint(result.status, ==, 0);
  rw_assert_contains(page("page-x.html"), "<h1>&lt;script&gt;</h1>");
  g_assert_null(strstr(page("page-x.html"), "<script"));
  g_assert_null(strstr(page("index.html"), "<script"));
}

static void test_replaces_only_a_manual(void) {
  rw_test_write("site/index.html", "mine");
  g_auto(RwResult) refused = RW_CLI("doc", CLINIC, "-o", rw_test_path("site"));
  g_assert_cmpint(refused.status, ==, 2);
  g_assert_cmpstr(rw_test_read(rw_test_path("site/index.html")), ==, "mine");

  g_auto(RwResult) first = RW_CLI("doc", CLINIC, "-o", rw_test_path("manual"));
  rw_test_write("project/broken.route.xml", "<route>");
  g_auto(RwResult) second = RW_CLI("doc", rw_test_write_project("", ""), "-o", rw_test_path("manual"));
  g_assert_cmpint(second.status, ==, 1);
  rw_assert_contains(second.err, "broken.route.xml:1: error");
  g_assert_false(g_strv_contains(rw_test_list_files(rw_test_path("manual")), "page-orders.html"));
}

static void test_pictures(void) {
  static const char *const kinds[][2] = {{"a.PNG", "\x89PNG"}, {"a.svg", "<?xml"}, {"a.pdf", "%PDF"}};
  for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
    g_auto(RwResult) result = RW_CLI("doc", CLINIC, "--route", "Orders", "-o", rw_test_path(kinds[i][0]));
    g_assert_cmpstr(result.err, ==, "");
    g_assert_true(g_str_has_prefix(rw_test_read(rw_test_path(kinds[i][0])), kinds[i][1]));
  }

  g_auto(RwResult) unknown = RW_CLI("doc", CLINIC, "--route", "Billing", "-o", rw_test_path("b.svg"));
  rw_assert_contains(unknown.err, "no route “Billing”");
  g_auto(RwResult) bitmap = RW_CLI("doc", CLINIC, "--route", "orders", "-o", rw_test_path("b.bmp"));
  rw_assert_contains(bitmap.err, ".png, .svg or .pdf");
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/doc/manual", test_manual);
  g_test_add_func("/doc/text-stays-text", test_text_stays_text);
  g_test_add_func("/doc/replaces-only-a-manual", test_replaces_only_a_manual);
  g_test_add_func("/doc/pictures", test_pictures);
  return g_test_run();
}
