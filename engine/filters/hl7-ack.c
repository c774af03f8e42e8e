#include "engine/filters/job.h"
#include "engine/formats/hl7/ack.h"
#include "engine/formats/hl7/hl7.h"

#include <glib/gi18n.h>

static RwMessage *change(const RwJob *job, GError **error) {
  const RwFormat *format = rw_message_get_format(job->message);
  if (!rw_format_is_hl7(format)) {
    rw_fail(error, RW_ERROR_INVALID, _("Only HL7 v2 can be acknowledged, but this message is %s"),
            _(format->title));
    return NULL;
  }
  RwClock *clock = job->visit->clock;
  const guint64 high = rw_clock_random(clock);
  g_autofree char *control_id =
      g_strdup_printf("%016" G_GINT64_MODIFIER "X", high << 32 | rw_clock_random(clock));
  g_autoptr(GDateTime) now = g_date_time_new_from_unix_local(rw_clock_now(clock) / G_USEC_PER_SEC);
  g_autofree char *timestamp = g_date_time_format(now, "%Y%m%d%H%M%S%z");

  GString *ack = g_string_new(NULL);
  rw_hl7_ack_append(ack, job->message,
                    &(RwHl7AckOptions){control_id, timestamp, NULL, rw_message_get_errors(job->message)});
  g_autoptr(GBytes) bytes = g_string_free_to_bytes(ack);
  return rw_job_with_bytes(job, format, bytes, rw_message_get_encoding(job->message), error);
}

static RwFilter *filter_new(const RwSettings *settings, GError **error) {
  return rw_filter_new_changing(settings, change, NULL, NULL);
}

const RwDescriptor rw_hl7_ack_descriptor = {
    .kind = RW_KIND_FILTER,
    .type = "hl7-ack",
    .title = N_("HL7 Acknowledgement"),
    .help = N_("Turns a message into its acknowledgement: AA, or AE with the errors that it has gathered."),
    .icon = "rw-ack-symbolic",
    .rewrites = TRUE,
    .new_filter = filter_new,
};
