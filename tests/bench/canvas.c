/* The real window at 1920×1080 with software rendering. A frame's time runs from when the frame clock starts
 * on the events until the X server has the picture. */

#include "tests/ui/desk.h"

#define COMPONENTS 1000
#define ROUTES 500
#define MOVES 150
#define ROUNDS 5

static gint64 frame_start;
static gboolean drew;
static GArray *times;

static void note(gint64 start) {
  gdk_display_sync(gdk_display_get_default());
  g_array_append_vals(times, &(double){(double)(g_get_monotonic_time() - start) / 1000}, 1);
}

static int compare_times(const double *a, const double *b) {
  return (*a > *b) - (*a < *b);
}

/* Short series are judged by their worst. */
static void report(const char *name, double target) {
  g_array_sort(times, (GCompareFunc)compare_times);
  const double high = g_array_index(times, double, times->len * 95 / 100);
  g_print("%-50s %6.1f %6.1f %6.0f%s\n", name, g_array_index(times, double, times->len / 2), high, target,
          high < target ? "" : "  MISSED");
  g_array_set_size(times, 0);
}

/* Each filter follows a recent one, and half also have a second way in: about 1,500 connectors. */
static const char *make_route(GRand *random, int count) {
  static const char *const kinds[] = {"", "", "label='Admissions' when='PID-1 = 1'", "port='no-match'",
                                      "port='error'"};
  GString *xml = g_string_new("<input id='c0' type='directory' name='Feed' folder='in'/>");
  for (int i = 1; i < count; i++) {
    const int from = g_rand_int_range(random, i * 2 / 3, i);
    g_string_append_printf(
        xml, "<filter id='c%d' type='no-op' name='Step %d'/><connector from='c%d' to='c%d' %s/>\n", i, i,
        from, i, from == 0 ? "" : kinds[g_rand_int_range(random, 0, G_N_ELEMENTS(kinds))]);
    if (from < i - 1 && g_rand_boolean(random))
      g_string_append_printf(xml, "<connector from='c%d' to='c%d'/>\n", from + 1, i);
  }
  return rw_test_keep(g_string_free(xml, FALSE));
}

static void on_frame_end(void) {
  if (drew && frame_start)
    note(frame_start);
  frame_start = 0;
  drew = FALSE;
}

static gboolean on_render_hook(GSignalInvocationHint *hint, guint count, const GValue *values,
                               gpointer unused) {
  drew = TRUE;
  return TRUE;
}

static gboolean on_start_hook(GSignalInvocationHint *hint, guint count, const GValue *values,
                              gpointer unused) {
  frame_start = frame_start ? frame_start : g_get_monotonic_time();
  return TRUE;
}

static void sweep(RwWindow *window, RwPoint from, int button, const char *name) {
  rw_desk_move(from);
  rw_desk_send("mousedown %d", button);

  GdkFrameClock *clock = gtk_widget_get_frame_clock(GTK_WIDGET(window));
  const guint render = g_signal_lookup("render", GDK_TYPE_SURFACE);
  const guint flush = g_signal_lookup("flush-events", GDK_TYPE_FRAME_CLOCK);
  const gulong hooks[] = {g_signal_add_emission_hook(render, 0, on_render_hook, NULL, NULL),
                          g_signal_add_emission_hook(flush, 0, on_start_hook, NULL, NULL)};
  const gulong end = g_signal_connect_after(clock, "after-paint", G_CALLBACK(on_frame_end), NULL);
  g_autoptr(GString) moves = g_string_new("sleep 0.1");
  for (int i = 1; i <= MOVES; i++)
    g_string_append_printf(moves, " mousemove %.0f %.0f sleep 0.025", from.x + 400 * sin(i / 12.0),
                           from.y + 200 * sin(i / 7.0));
  rw_desk_send("%s", moves->str);
  g_signal_remove_emission_hook(render, hooks[0]);
  g_signal_remove_emission_hook(flush, hooks[1]);
  g_signal_handler_disconnect(clock, end);
  report(name, 16);

  rw_desk_move(from);
  rw_desk_keys(button == 1 ? "Escape" : "shift");
  rw_desk_send("mouseup %d", button);
}

static void on_painted(gboolean *painted) {
  *painted = TRUE;
}

static void wait_for_picture(RwWindow *window) {
  gboolean painted = FALSE;
  GdkFrameClock *clock = gtk_widget_get_frame_clock(GTK_WIDGET(window));
  const gulong handler = g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(on_painted), &painted);
  gtk_widget_queue_draw(GTK_WIDGET(window));
  while (!painted)
    g_main_context_iteration(NULL, TRUE);
  g_signal_handler_disconnect(clock, handler);
}

static void time_action(RwWindow *window, const char *keys_before, const char *action, const char *name,
                        double target) {
  for (int round = 0; round < ROUNDS; round++) {
    rw_desk_keys(keys_before);
    const gint64 start = g_get_monotonic_time();
    gtk_widget_activate_action(GTK_WIDGET(rw_desk_canvas()), action, NULL);
    wait_for_picture(window);
    note(start);
  }
  report(name, target);
}

static void bench_large_route(void) {
  RwWindow *window = rw_desk_open_route(make_route(rw_test_random(), COMPONENTS));
  const RwPoint middle = rw_desk_centre(rw_canvas_get_area(rw_desk_canvas()));
  time_action(window, "ctrl+a ctrl+Down Escape", "canvas.tidy",
              "Tidy Layout that moves all, until it is drawn", 200);
  sweep(window, middle, 2, "Pan, with all in sight");
  sweep(window, rw_desk_card("Step 500"), 1, "Drag a component, with all in sight");

  rw_desk_pick("ctrl+p", "Step 500");
  sweep(window, middle, 2, "Pan, at normal size");
  sweep(window, rw_desk_card("Step 500"), 1, "Drag a component, at normal size");
  rw_desk_keys("minus minus minus minus");
  sweep(window, middle, 2, "Pan, at the least zoom that shows text");
  sweep(window, rw_desk_card("Step 500"), 1, "Drag a component, at that zoom");
  rw_desk_keys("minus minus minus minus minus");
  sweep(window, middle, 2, "Pan, at the least zoom that shows curves");
  time_action(window, "ctrl+Up", "canvas.nudge-down", "One edit, until it is drawn", 200);
}

static void bench_large_project(void) {
  GRand *random = rw_test_random();
  rw_test_write("project/project.xml", "<project version='1'/>");
  for (int i = 0; i < ROUTES; i++) {
    rw_test_write(rw_test_format("project/locker-%d/route-%d.js", i % 10, i),
                  rw_test_format("output.append(input[0]).setField('MSH-5', '%d');", i));
    rw_test_write(rw_test_format("project/locker-%d/route-%d.route.xml", i % 10, i),
                  rw_test_format("<route>%s<filter id='s' type='javascript' script='route-%d.js'/></route>",
                                 make_route(random, 12), i));
  }

  for (int round = 0; round < ROUNDS; round++) {
    const gint64 start = g_get_monotonic_time();
    RwWindow *window = rw_window_new(GTK_APPLICATION(g_application_get_default()));
    gtk_window_set_default_size(GTK_WINDOW(window), 1920, 1080);
    gtk_window_present(GTK_WINDOW(window));
    rw_window_open(window, rw_test_path("project"));
    rw_wait_until(rw_window_get_session(window));
    rw_wait_until(rw_document_is_checked(rw_session_get_document(rw_window_get_session(window))));
    wait_for_picture(window);
    note(start);
    gtk_window_destroy(GTK_WINDOW(window));
  }
  report("Open 500 routes, until they are checked and drawn", 1000);
}

int main(int argc, char **argv) {
  rw_desk_start(&argc, &argv, 1920, 1080);
  times = g_array_new(FALSE, FALSE, sizeof(double));
  g_print("%-50s %6s %6s %6s\n", "Milliseconds", "median", "95%", "target");
  g_test_add_func("/1000-components", bench_large_route);
  g_test_add_func("/500-routes", bench_large_project);
  return g_test_run();
}
