#pragma once

/* What a filter or a communication point implements. Each is a struct that starts with its base, made by
 * the function in its descriptor. None has a retry loop: it reports a failure with the RwErrorCode that
 * fits, and the runtime decides. */

#include "engine/core/clock.h"
#include "engine/core/error.h"
#include "engine/model/settings.h"
#include "engine/store/pass.h"

#include <gio/gio.h>

/* Filters */

typedef struct {
  RwMessage *message;
  char *error; /* if set, the message takes the error path with this cause */
} RwEmitted;

/* A new array of RwEmitted that owns what they hold. */
GArray *rw_emitted_array_new(void);

typedef struct RwLibraries RwLibraries;

/* One message's visit to a filter. */
typedef struct {
  RwMessage *message;
  RwClock *clock;
  GArray *emitted;              /* RwEmitted; left empty, the message is discarded */
  GString *log;                 /* NULL until something is logged; it goes into the message's history */
  const RwProject *project;     /* nullable; it says which variables are secret */
  const RwLibraries *libraries; /* nullable */
  GPtrArray *misses;            /* RwMiss; NULL until a lookup has missed */
} RwVisit;

struct RwFilter {
  /* May run on several threads at once, and twice for one message after a crash, so it changes nothing
   * outside @visit. On failure what it emitted is dropped. */
  gboolean (*run)(const RwFilter *filter, RwVisit *visit, GError **error);
  void (*free)(RwFilter *filter);
};

/* Adds its own reference to @message. @error may be NULL. */
void rw_visit_emit(RwVisit *visit, RwMessage *message, const char *error);
void rw_visit_log(RwVisit *visit, const char *line);

/* Outputs */

struct RwOutput {
  /* Blocks until the other side has the message for good. Calls come one at a time, in the queue's order.
   * The first line of an error may be logged, so what the other side said belongs on later lines. */
  gboolean (*send)(RwOutput *output, const RwWaiting *waiting, GCancellable *cancellable, GError **error);
  void (*free)(RwOutput *output);
  /* Nullable. Lets go of the other side, after the last send. */
  void (*hang_up)(RwOutput *output);
};

/* Inputs */

/* An input's way into its route. Only the input's own thread may use it. */
typedef struct RwFeed RwFeed;

struct RwInput {
  /* Starts to listen, by attaching sources to the feed's context. Its thread then iterates that context. */
  gboolean (*start)(RwInput *input, RwFeed *feed, GError **error);
  /* Nullable. Called after each iteration: the moment to commit all that arrived in it, and to answer. */
  void (*flush)(RwInput *input);
  void (*free)(RwInput *input);
};

GMainContext *rw_feed_get_context(const RwFeed *feed);
const RwClock *rw_feed_get_clock(const RwFeed *feed);
const RwFormat *rw_feed_get_format(const RwFeed *feed);
RwEncoding rw_feed_get_encoding(const RwFeed *feed);
gboolean rw_feed_is_stopping(const RwFeed *feed);

/* Takes @message through the route in memory. One that cannot be read goes to the Error Queue, and @error
 * says why. @source, such as a peer's address, goes into the history. */
gboolean rw_feed_receive(RwFeed *feed, RwMessage *message, const char *source, GError **error);
/* Puts @message in the Error Queue without routing it. */
void rw_feed_reject(RwFeed *feed, RwMessage *message, const char *source, const char *cause);
/* Puts an entry with no content in the Error Queue, for what could not be taken in. */
void rw_feed_refuse(RwFeed *feed, const char *source, const char *cause);

/* The position is kept by the next commit, with the messages before it. NULL forgets it. */
void rw_feed_set_position(RwFeed *feed, const char *position);
gboolean rw_feed_load_position(RwFeed *feed, char **position, GError **error);

/* Whether so much has been received that an input which could go on should commit first. */
gboolean rw_feed_is_full(const RwFeed *feed);
/* Returns once all that was received is synced to disk. Nothing may be acknowledged before. On failure none
 * of it is kept. */
gboolean rw_feed_commit(RwFeed *feed, GError **error);

/* How far into a file an input has got. */
typedef struct {
  char *identity; /* owned; if set, the progress is kept as the input's position */
  guint64 taken;  /* messages that are committed */
} RwFileProgress;

/* Receives and commits the messages of @file after those already taken. RW_ERROR_INVALID means that the rest
 * of the file can never be read. */
gboolean rw_feed_take_file(RwFeed *feed, GFile *file, RwFileProgress *progress, GError **error);
gboolean rw_feed_load_file_progress(RwFeed *feed, RwFileProgress *progress, GError **error);

/* Shows why the input cannot work; NULL once it can. */
void rw_feed_set_blocked(RwFeed *feed, const char *reason);
/* For the log. It holds no message content. */
void rw_feed_warn(const RwFeed *feed, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Rows for the settings of an input whose messages may not declare their character set. */
#define RW_INPUT_CHARSET_SETTINGS                                                           \
  {.key = "charset",                                                                        \
   .type = RW_SETTING_CHARSET,                                                              \
   .title = N_("Character Set"),                                                            \
   .help = N_("For messages that declare none"),                                            \
   .default_value = "UTF-8"},                                                               \
  {                                                                                         \
    .key = "force-charset", .type = RW_SETTING_BOOLEAN, .title = N_("Force Character Set"), \
    .help = N_("Use it even where MSH-18 names another"), .default_value = "false"          \
  }

#define RW_OUTPUT_CHARSET_SETTING                                                    \
  {                                                                                  \
    .key = "charset", .type = RW_SETTING_CHARSET, .title = N_("Character Set"),      \
    .help = N_("Converts messages and sets MSH-18. If empty, they stay as they are") \
  }

/* Endpoints */

/* Decides what stands behind each input and output: the real thing, or a stand-in. */
typedef struct RwEndpoints RwEndpoints;

struct RwEndpoints {
  /* NULL for the real ones. With stand-ins, inputs take only injected messages, and a communication point's
   * settings need not be complete. */
  RwOutput *(*new_stand_in)(RwEndpoints *endpoints, const RwRoute *route, const RwComponent *component);
};

/* Static. */
RwEndpoints *rw_endpoints_get_live(void);
