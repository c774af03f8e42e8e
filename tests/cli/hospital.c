/* The hospital example, live, with its own receivers. */

#include "tests/support/process.h"
#include "tests/support/support.h"
#include "tests/support/wire.h"

static void send_samples(const char *route, guint16 port) {
  const char *folder = rw_test_path(rw_test_format("hospital/samples/%s", route));
  g_autoptr(RwWire) wire = rw_wire_connect(port);
  for (const char *const *name = rw_test_list_files(folder); *name; name++) {
    rw_wire_send(wire, rw_test_read(rw_test_format("%s/%s", folder, *name)));
    rw_assert_contains(rw_test_keep(rw_wire_receive(wire)), "MSA|AA|");
  }
}

/* The values of @path in the @count files that must come, in order, with spaces between. */
static const char *received(const char *name, guint count, const char *path) {
  const char *folder = rw_test_path(rw_test_format("hospital/out/%s", name));
  rw_wait_until(g_strv_length((char **)rw_test_list_files(folder)) == count &&
                *rw_test_list_files(folder)[0] != '.');
  GString *values = g_string_new(NULL);
  for (const char *const *file = rw_test_list_files(folder); *file; file++) {
    g_auto(RwResult) result = RW_CLI("get", path, rw_test_format("%s/%s", folder, *file));
    g_string_append(values, result.out);
  }
  return rw_test_keep(g_strchomp(g_strdelimit(g_string_free(values, FALSE), "\n", ' ')));
}

static void test_live(void) {
  const char *project = rw_test_path("hospital");
  g_auto(RwResult) copy = rw_process_run(
      (const char *const[]){"cp", "-r", rw_test_source_path("data/examples/hospital"), project, NULL});
  g_auto(RwResult) check = RW_CLI("check", project);
  g_assert_cmpint(check.status, ==, 0);
  g_assert_null(strstr(check.out, "advice:"));

  const guint16 admissions = rw_wire_free_port();
  const guint16 results = rw_wire_free_port();
  GSubprocess *engine = rw_process_start_engine(
      rw_test_path("log"), 0,
      (const char *const[]){project, "--store", rw_test_path("store"), "-s",
                            rw_test_format("AdmissionsPort=%u", admissions), "-s",
                            rw_test_format("ResultsPort=%u", results), "-s",
                            rw_test_format("LabPort=%u", rw_wire_free_port()), "-s",
                            rw_test_format("RadiologyPort=%u", rw_wire_free_port()), NULL});
  send_samples("admissions", admissions);
  send_samples("results", results);
  rw_test_write("hospital/in/patients.csv",
                rw_test_read(rw_test_path("hospital/samples/import/patients.csv")));

  g_assert_cmpstr(received("radiology", 3, "PV1-3.1"), ==, "W4 AE CRIT");
  g_assert_cmpstr(received("review", 2, "MSH-10"), ==, "A0005 A0006");
  g_assert_cmpstr(received("fhir", 2, "/entry/*/resource/valueQuantity/value"), ==, "\t139\t5.60\t \t9.8");
  g_assert_cmpstr(received("lab", 7, "PV1-3.1"), ==, "MED4 EMER OUTP ITU OUTP OUTP OUTP");
  g_assert_cmpstr(received("lab", 7, "PID-5.2"), ==, "Alpha Bravo Charlie Bravo Foxtrot Golf Hôtel");
  rw_process_stop(engine);
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/hospital/live", test_live);
  return g_test_run();
}
