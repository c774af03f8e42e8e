#pragma once

#include "engine/core/message.h"

#include <gio/gio.h>

/* Reads the messages of a file one by one, holding little more than one of them in memory. */
typedef struct RwReader RwReader;

typedef enum {
  RW_READ_MESSAGE,
  RW_READ_STRAY,   /* text outside any message, given as a message that cannot be read */
  RW_READ_WARNING, /* a flaw and no message */
  RW_READ_END,
} RwReadKind;

/* Its pointers belong to the reader and last until the next call. */
typedef struct {
  RwReadKind kind;
  guint line;
  RwMessage *message;
  const char *warning; /* may also come with a message */
} RwRead;

/* With a NULL @format, the file's content and name decide. A file that is in no known format, or that
 * breaks a limit, gives RW_ERROR_INVALID; failures to read are GIO's errors. */
RwReader *rw_reader_open(GFile *file, const RwFormat *format, RwEncoding encoding, GError **error);
/* The same for bytes in memory, in a @format that is given. */
RwReader *rw_reader_new(GBytes *bytes, const RwFormat *format, RwEncoding encoding, GError **error);
void rw_reader_free(RwReader *reader);

const RwFormat *rw_reader_get_format(const RwReader *reader);
gboolean rw_reader_next(RwReader *reader, RwRead *read, GError **error);
/* Whether what has been read so far had a batch's header or trailer. */
gboolean rw_reader_has_envelope(const RwReader *reader);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RwReader, rw_reader_free)
