#include "engine/filters/job.h"
#include "engine/script/script.h"

#include <glib/gi18n.h>

static gboolean emit(const RwJob *job, GError **error) {
  return rw_script_run(job->state, job->visit, error);
}

static RwFilter *filter_new(const RwSettings *settings, GError **error) {
  RwScript *script =
      rw_script_new(rw_settings_get_text(settings, "script"), rw_settings_get_source(settings, "script"),
                    rw_settings_get_scope(settings), error);
  return script ? rw_filter_new_emitting(settings, emit, script, (GDestroyNotify)rw_script_free) : NULL;
}

static const RwSetting settings[] = {
    {.key = "script",
     .type = RW_SETTING_FILE,
     .title = N_("Script"),
     .help = N_("A .js file beside the route"),
     .required = TRUE,
     .suffix = ".js",
     .starter = "const message = output.append(input[0]);\n"},
    {0},
};

const RwDescriptor rw_javascript_descriptor = {
    .kind = RW_KIND_FILTER,
    .type = "javascript",
    .title = N_("JavaScript"),
    .help = N_("Runs a script that changes, splits, creates or discards messages."),
    .icon = "rw-script-symbolic",
    .detail = "$(script)",
    .settings = settings,
    .costly = TRUE,
    .new_filter = filter_new,
};
