/* The relay example, fed a public corpus by a client that is not ours. */

#include "tests/support/site.h"

#define PYTHON "/usr/bin/python3" /* the one that Debian's python3-hl7 is installed for */

static const char *replace(const char *text, const char *pattern, const char *replacement) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
  return rw_test_keep(g_regex_replace(regex, text, -1, 0, replacement, 0, NULL));
}

/* With MSH-5 set to LAB, and PID-5.1 in capitals. */
static const char *as_relayed(const char *message) {
  return replace(replace(message, "\\A((?:[^|]*\\|){4})[^|]*", "\\1LAB"),
                 "(\rPID(?:\\|[^|]*){4}\\|)([^|^~]*)", "\\1\\U\\2\\E");
}

static void test_relays_the_corpus(void) {
  const char *corpus = rw_test_corpus_path("hl7v2-bulk/simhospital/messages.out");
  if (!corpus)
    return;
  RwSite *site = rw_site_new(NULL);
  rw_site_open_lab(site);
  rw_site_start(site);
  g_auto(RwResult) sent = rw_process_run((const char *const[]){
      PYTHON, rw_test_source_path("tests/interop/send.py"), rw_test_format("%u", site->port), corpus, NULL});
  g_assert_cmpstr(sent.err, ==, "");
  g_assert_cmpint(sent.status, ==, 0);

  g_autoptr(RwWire) lab = rw_site_accept(site);
  g_autoptr(GString) answers = g_string_new(NULL);
  g_auto(GStrv) messages = g_strsplit(rw_test_read(corpus), "\n\n", -1);
  for (char **message = messages; *message && **message; message++) {
    const char *id = rw_test_keep(rw_wire_field(*message, "MSH", 10));
    g_string_append_printf(answers, "CA %s\n", id);
    if (g_str_has_prefix(rw_test_keep(rw_wire_field(*message, "MSH", 9)), "ADT^"))
      g_assert_cmpstr(rw_site_expect(lab, id, "CA"), ==, as_relayed(*message));
  }
  g_assert_cmpstr(sent.out, ==, answers->str);
  g_assert_cmpstr(rw_site_finish(site), ==,
                  "1013 received: 401 delivered, 612 discarded, 0 waiting, 0 in the Error Queue");
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/python-hl7/relays-the-corpus", test_relays_the_corpus);
  return g_test_run();
}
