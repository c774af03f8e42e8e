/* The longest time that the main loop is held up by a large table and by large messages. */

#include "tests/ui/desk.h"

#include <time.h>

#define LARGE ((gsize)20 * 1000 * 1000)

typedef struct {
  gint64 wall;
  gint64 processor;
} Times;

static Times woke;
static Times longest;

static Times now(void) {
  struct timespec used;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return (Times){g_get_monotonic_time(), used.tv_sec * G_USEC_PER_SEC + used.tv_nsec / 1000};
}

static int timed_poll(GPollFD *descriptors, guint count, int timeout) {
  longest = (Times){MAX(longest.wall, now().wall - woke.wall),
                    MAX(longest.processor, now().processor - woke.processor)};
  const int ready = g_poll(descriptors, count, timeout);
  woke = now();
  return ready;
}

static void start(void) {
  rw_desk_open_route("");
  g_main_context_set_poll_func(NULL, timed_poll);
  woke = now();
  longest = (Times){0};
}

static void report(const char *what) {
  rw_desk_settle();
  g_print("%-32s %4ld ms, of which on the processor %4ld ms\n", what, (long)longest.wall / 1000,
          (long)longest.processor / 1000);
  longest = (Times){0};
}

static void measure_table(void) {
  g_autoptr(GString) text = g_string_new("code,name,ward\n");
  for (guint i = 0; i < 600000; i++)
    g_string_append_printf(text, "K%u,Description %u,W%u\n", i, i, i % 50);
  rw_test_write("project/tables/large.csv", text->str);
  start();
  rw_desk_press("large.csv");
  report("table: open");
  rw_desk_keys("End Page_Up Up Right");
  report("table: move");
  rw_desk_keys("x Return");
  report("table: edit a cell");
  rw_desk_keys("ctrl+z F3");
  report("table: undo");
  rw_desk_type("k54321");
  rw_desk_expect("11 of*");
  report("table: search");
  rw_desk_press("Rows and Columns");
  rw_desk_press("Add Column…");
  rw_desk_enter("site");
  report("table: add a column");
}

static void measure_message(const char *name, const char *const *parts, const char *top, const char *keys) {
  g_autoptr(GString) text = g_string_new(parts[0]);
  while (text->len < LARGE)
    g_string_append(text, parts[1]);
  rw_test_write(rw_test_format("project/samples/%s", name), g_string_append(text, parts[2])->str);
  start();
  rw_desk_press("Samples");
  rw_desk_press(top);
  report(rw_test_format("%s: open", name));
  rw_desk_keys(keys);
  rw_desk_press("Later Text");
  rw_desk_press("Text of the message");
  rw_desk_expect("Copy the Path");
  report(rw_test_format("%s: browse", name));
}

static void measure_value(void) {
  measure_message("value.hl7", (const char *[]){H("1") "\rOBX|1|ED|||", "QUJD", "||F\r"}, "OBX *",
                  "Right End Up");
}

static void measure_line(void) {
  measure_message(
      "line.json",
      (const char *[]){"{\"items\":[", "{\"code\":\"K1\",\"count\":12,\"name\":\"Swabs\"},", "1]}"}, "items",
      "Right Down End Up Right");
}

static void measure_segments(void) {
  measure_message(
      "segments.hl7",
      (const char *[]){
          H("1") "\r",
          "ZOB|1|NM|2951-2^Sodium in serum or plasma^LN||140|mmol/L^millimole per litre^UCUM|135-145|N|||F|||1\r",
          ""},
      "MSH *", "Right End Right");
}

int main(int argc, char **argv) {
  rw_desk_start(&argc, &argv, 1920, 1080);
  g_test_add_func("/editors/table", measure_table);
  g_test_add_func("/editors/value", measure_value);
  g_test_add_func("/editors/line", measure_line);
  g_test_add_func("/editors/segments", measure_segments);
  return g_test_run();
}
