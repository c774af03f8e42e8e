#include "engine/formats/reader.h"

#include "engine/core/error.h"
#include "engine/core/limits.h"
#include "engine/formats/formats.h"

#include <glib/gi18n.h>

#define READ_SIZE ((gsize)128 * 1024)

struct RwReader {
  GInputStream *stream;
  const RwFormat *format;
  RwEncoding encoding;
  gboolean marked; /* after a byte-order mark, each message keeps one to say that it is UTF-8 */
  GString *buffer;
  gsize consumed;
  gboolean at_end;
  gboolean finished;
  guint line;
  gboolean after_return; /* the last byte consumed was CR, so a following LF is the same line end */
  RwSplitState split;
  RwMessage *message;
  char *warning;
};

static RwSpan unread(const RwReader *reader) {
  return (RwSpan){reader->buffer->str + reader->consumed, reader->buffer->len - reader->consumed};
}

static gboolean fail_too_large(const RwReader *reader, GError **error) {
  return rw_fail(error, RW_ERROR_INVALID, _("The message at line %u is larger than the limit of %zu MB"),
                 reader->line, RW_MAX_MESSAGE_SIZE / RW_MEBIBYTE);
}

/* Takes @failure. What the converter refuses is a flaw of the file, which no second try will mend. */
static gboolean fail_reading(GError *failure, GError **error) {
  if (!g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_INVALID_DATA) &&
      !g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT)) {
    g_propagate_error(error, failure);
    return FALSE;
  }
  g_error_free(failure);
  return rw_fail(error, RW_ERROR_INVALID, _("The file starts as UTF-16, but is damaged or cut short"));
}

/* At least doubles what is held, so that a long message is scanned only a few times. */
static gboolean read_more(RwReader *reader, GError **error) {
  g_string_erase(reader->buffer, 0, (gssize)reader->consumed);
  reader->consumed = 0;
  const gsize held = reader->buffer->len;
  if (held >= RW_MAX_MESSAGE_SIZE + READ_SIZE)
    return fail_too_large(reader, error);

  const gsize wanted = MIN(MAX(READ_SIZE, held), RW_MAX_MESSAGE_SIZE + READ_SIZE - held);
  gsize got = 0;
  g_string_set_size(reader->buffer, held + wanted);
  GError *failure = NULL;
  g_input_stream_read_all(reader->stream, reader->buffer->str + held, wanted, &got, NULL, &failure);
  g_string_truncate(reader->buffer, held + got);
  reader->at_end = got < wanted;
  return !failure || fail_reading(failure, error);
}

/* A UTF-16 byte-order mark puts a converter in front of the stream. */
static GInputStream *open_stream(GInputStream *raw, GError **error) {
  g_autoptr(GInputStream) stream = g_buffered_input_stream_new(raw);
  if (g_buffered_input_stream_fill(G_BUFFERED_INPUT_STREAM(stream), -1, NULL, error) < 0)
    return NULL;
  RwSpan head;
  head.data = g_buffered_input_stream_peek_buffer(G_BUFFERED_INPUT_STREAM(stream), &head.size);
  const char *charset = rw_span_has_prefix(head, "\xFF\xFE")   ? "UTF-16LE"
                        : rw_span_has_prefix(head, "\xFE\xFF") ? "UTF-16BE"
                                                               : NULL;
  if (!charset)
    return g_steal_pointer(&stream);
  g_autoptr(GCharsetConverter) converter = g_charset_converter_new("UTF-8", charset, error);
  return converter ? g_converter_input_stream_new(stream, G_CONVERTER(converter)) : NULL;
}

static void fail_unknown(GError **error) {
  g_autoptr(GString) titles = g_string_new(NULL);
  for (const RwFormat *const *format = rw_format_list(); *format; format++)
    if ((*format)->recognise)
      g_string_append_printf(titles, "%s%s", titles->len > 0 ? ", " : "", _((*format)->title));
  rw_fail(
      error, RW_ERROR_INVALID,
      _("This is not a known kind of message. These are recognised: %s. Choose a format with --format, or with the route’s format"),
      titles->str);
}

static RwReader *start(GInputStream *raw, const char *name, const RwFormat *format, RwEncoding encoding,
                       GError **error) {
  g_autoptr(RwReader) reader = g_new0(RwReader, 1);
  reader->buffer = g_string_new(NULL);
  reader->encoding = encoding;
  reader->line = 1;
  reader->stream = format && format->is_binary ? g_object_ref(raw) : open_stream(raw, error);
  if (!reader->stream || !read_more(reader, error))
    return NULL;

  reader->format = format ? format : rw_format_detect(unread(reader), name);
  if (!reader->format) {
    fail_unknown(error);
    return NULL;
  }
  reader->split = (RwSplitState){.format = reader->format, .encoding = encoding};
  return g_steal_pointer(&reader);
}

RwReader *rw_reader_open(GFile *file, const RwFormat *format, RwEncoding encoding, GError **error) {
  g_autoptr(GFileInputStream) raw = g_file_read(file, NULL, error);
  g_autofree char *name = g_file_get_basename(file);
  return raw ? start(G_INPUT_STREAM(raw), name, format, encoding, error) : NULL;
}

RwReader *rw_reader_new(GBytes *bytes, const RwFormat *format, RwEncoding encoding, GError **error) {
  g_autoptr(GInputStream) raw = g_memory_input_stream_new_from_bytes(bytes);
  return start(raw, "", format, encoding, error);
}

void rw_reader_free(RwReader *reader) {
  g_clear_object(&reader->stream);
  g_clear_pointer(&reader->message, rw_message_unref);
  g_clear_pointer(&reader->split.memory, reader->split.free_memory);
  g_string_free(reader->buffer, TRUE);
  g_free(reader->warning);
  g_free(reader);
}

const RwFormat *rw_reader_get_format(const RwReader *reader) {
  return reader->format;
}

gboolean rw_reader_has_envelope(const RwReader *reader) {
  return reader->split.had_envelope;
}

static RwSpan consume(RwReader *reader, gsize size) {
  const RwSpan span = {unread(reader).data, size};
  reader->consumed += size;
  reader->line += rw_span_count_line_ends(span);
  reader->line -= reader->after_return && span.data[0] == '\n';
  reader->after_return = span.data[size - 1] == '\r';
  return span;
}

static RwMessage *make_message(const RwReader *reader, RwSpan span) {
  GString *body = g_string_sized_new(span.size + sizeof RW_UTF8_BOM);
  if (reader->marked)
    g_string_append(body, RW_UTF8_BOM);
  rw_string_append_span(body, span);
  g_autoptr(GBytes) bytes = g_string_free_to_bytes(body);
  return rw_message_new(reader->format, bytes, reader->encoding);
}

gboolean rw_reader_next(RwReader *reader, RwRead *read, GError **error) {
  g_clear_pointer(&reader->message, rw_message_unref);
  g_clear_pointer(&reader->warning, g_free);

  while (unread(reader).size > 0 || !reader->at_end) {
    RwPiece piece = {0};
    if (unread(reader).size == 0 ||
        !reader->format->split(&reader->split, unread(reader), reader->at_end, &piece)) {
      if (!read_more(reader, error))
        return FALSE;
      continue;
    }

    g_autoptr(GBytes) body = piece.body;
    reader->warning = piece.warning;
    if (piece.size > RW_MAX_MESSAGE_SIZE)
      return fail_too_large(reader, error);
    const guint line = reader->line;
    const RwSpan span = consume(reader, piece.size);
    if (piece.kind == RW_PIECE_FILLER && memmem(span.data, span.size, RW_UTF8_BOM, strlen(RW_UTF8_BOM)))
      reader->marked = TRUE;
    RwReadKind kind = RW_READ_WARNING;
    if (piece.kind != RW_PIECE_FILLER) {
      kind = piece.kind == RW_PIECE_MESSAGE ? RW_READ_MESSAGE : RW_READ_STRAY;
      reader->message = make_message(reader, body ? rw_span_of_bytes(body) : span);
    }
    if (reader->message || reader->warning) {
      *read = (RwRead){kind, line, reader->message, reader->warning};
      return TRUE;
    }
  }
  if (reader->format->finish_split && !reader->finished)
    reader->warning = reader->format->finish_split(&reader->split);
  reader->finished = TRUE;
  *read = (RwRead){reader->warning ? RW_READ_WARNING : RW_READ_END, reader->line, NULL, reader->warning};
  return TRUE;
}
