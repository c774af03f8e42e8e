/* Compares every value of the HL7 corpus with HAPI's reading. ./dev interop runs it, with the corpus and what
 * hapi/Peer.java has printed as its arguments. */

#include "engine/core/structure.h"
#include "engine/formats/hl7/hl7.h"
#include "engine/formats/reader.h"

#include <locale.h>

/* One place, such as PID[1]-5[1].1.1. Either value is empty where that side has none. */
typedef struct {
  GHashTable *listed; /* the paths that HAPI's side has printed */
  const RwMessage *message;
  const char *path;
  const char *ours; /* NULL if it is not text */
  const char *theirs;
} Difference;

static char *get(const RwMessage *message, const char *text) {
  g_autoptr(RwPath) path = rw_path_parse(&rw_hl7_format, text, NULL);
  g_autoptr(GPtrArray) values = path ? rw_message_get_values(message, path, NULL) : NULL;
  return path && !values ? NULL : g_strdup(values && values->pdata[0] ? values->pdata[0] : "");
}

static gboolean is_trimmed(const Difference *difference) {
  g_autofree char *ours = g_strdup(difference->ours);
  return ours && g_str_equal(g_strchug(ours), difference->theirs);
}

static gboolean append_meaning(const GMatchInfo *match, GString *out, gpointer data) {
  g_autofree char *digits = g_match_info_fetch(match, 1);
  if (!digits || !*digits)
    g_string_append_c(out, '\n');
  for (const char *at = digits; at && *at; at += 2)
    g_string_append_unichar(out, (gunichar)(g_ascii_xdigit_value(at[0]) * 16 + g_ascii_xdigit_value(at[1])));
  return FALSE;
}

static gboolean is_still_escaped(const Difference *difference) {
  g_autoptr(GRegex) escape = g_regex_new("\\\\(?:\\.br|X((?:[0-9A-Fa-f]{2})+))\\\\", 0, 0, NULL);
  g_autofree char *theirs =
      g_regex_replace_eval(escape, difference->theirs, -1, 0, 0, append_meaning, NULL, NULL);
  return g_strcmp0(theirs, difference->ours) == 0;
}

static gboolean is_flattened(const Difference *difference) {
  g_autofree char *field = g_strndup(difference->path, strcspn(difference->path, "."));
  g_autofree char *first_path = g_strconcat(field, ".1", NULL);
  g_autofree char *first = get(difference->message, first_path);
  return g_hash_table_contains(difference->listed, field) && first && strchr(first, '&') &&
         !g_str_has_suffix(difference->path, "].1.1");
}

static gboolean is_default_type(const Difference *difference) {
  return g_pattern_match_simple("OBX[*]-2[1].1.1", difference->path) &&
         g_strcmp0(difference->ours, "") == 0 && g_str_equal(difference->theirs, "ST");
}

static gboolean is_undeclared_latin(const Difference *difference) {
  g_autofree char *label = get(difference->message, "MSH-18");
  return !difference->ours && g_strcmp0(label, "") == 0 && !g_str_is_ascii(difference->theirs);
}

static gboolean is_split_at_backslash(const Difference *difference) {
  g_autofree char *characters = get(difference->message, "MSH-2");
  g_autofree char *field_path = g_strndup(difference->path, strcspn(difference->path, "."));
  g_autofree char *field = get(difference->message, field_path);
  return g_strcmp0(characters, "^~\\\\&") == 0 && field && strchr(field, '\\');
}

/* Every kind of difference that is not a fault of ours. */
static const struct {
  gboolean (*applies)(const Difference *difference);
  const char *reason;
} kinds[] = {
    {is_trimmed, "HAPI drops the blanks that a value starts with"},
    {is_still_escaped, "HAPI leaves \\.br\\ and hex escapes as written"},
    {is_flattened, "In a field of a primitive type, HAPI takes subcomponents for components"},
    {is_default_type, "HAPI writes ST into an empty OBX-2, which it would otherwise refuse"},
    {is_undeclared_latin, "Latin-1 with no MSH-18 is refused here by field; HAPI was handed it as text"},
    {is_split_at_backslash, "Where MSH-2 has its backslash twice, HAPI splits subcomponents at backslashes"},
};

typedef struct {
  const char *file;
  guint messages;
  guint refused_by_hapi;
  guint agreed;
  guint explained[G_N_ELEMENTS(kinds)];
  guint failures;
} Tally;

static void compare_value(Tally *tally, const RwMessage *message, GHashTable *listed, const char *path,
                          const char *theirs) {
  g_autofree char *ours = get(message, path);
  if (g_strcmp0(ours, theirs) == 0) {
    tally->agreed++;
    return;
  }
  const Difference difference = {listed, message, path, ours, theirs};
  for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
    if (kinds[i].applies(&difference)) {
      tally->explained[i]++;
      return;
    }
  g_print("%s: %s is “%.100s”, and for HAPI “%.100s”\n", tally->file, path, ours ? ours : "(not text)",
          theirs);
  tally->failures++;
}

/* @path with every number spelled out, as HAPI's side writes it. Newly allocated. */
static char *spell_out(const char *text) {
  g_autoptr(RwPath) path = rw_path_parse(&rw_hl7_format, text, NULL);
  g_autoptr(GArray) steps = rw_path_steps_new();
  rw_hl7_format.steps(path, steps, NULL);
  const RwPathStep *step = (const RwPathStep *)steps->data;
  const char *inner = step[steps->len - 1].name + strlen(step[1].name);
  return g_strdup_printf("%s[%u]-%s[%u]%s%.*s", step[0].name, step[0].number + 1, step[1].name + 4,
                         step[1].number + 1, inner, (int)(4 - steps->len) * 2, ".1.1");
}

static gboolean is_value(const char *line) {
  return *line && !g_str_has_prefix(line, "file\t") && !g_str_has_prefix(line, "message\t") &&
         !g_str_has_prefix(line, "refused\t");
}

/* Compares in both directions, and returns the line after the message's values. */
static char **compare_message(Tally *tally, const RwMessage *message, char **line) {
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (; is_value(*line); line++) {
    char *tab = strchr(*line, '\t');
    g_autofree char *theirs = g_strcompress(tab + 1);
    *tab = '\0';
    g_hash_table_add(seen, *line);
    if (*theirs)
      compare_value(tally, message, seen, *line, theirs);
  }
  g_autoptr(GPtrArray) paths = rw_message_list_paths(message, NULL);
  for (guint i = 0; paths && i < paths->len; i++) {
    g_autofree char *path = spell_out(paths->pdata[i]);
    if (!g_hash_table_contains(seen, path))
      compare_value(tally, message, seen, path, "");
  }
  return line;
}

static const RwMessage *read_next(RwReader *reader) {
  RwRead read = {0};
  while (reader && rw_reader_next(reader, &read, NULL) && read.kind != RW_READ_END)
    if (read.kind == RW_READ_MESSAGE)
      return read.message;
  return NULL;
}

static void fail(Tally *tally, const char *text) {
  g_print("%s: %s\n", tally->file, text);
  tally->failures++;
}

static char **compare_file(Tally *tally, const char *corpus, char **line) {
  tally->file = *line++ + strlen("file\t");
  g_autoptr(GFile) file = g_file_new_build_filename(corpus, tally->file, NULL);
  g_autoptr(RwReader) reader = rw_reader_open(file, NULL, (RwEncoding){0}, NULL);
  while (**line && !g_str_has_prefix(*line, "file\t")) {
    const RwMessage *message = read_next(reader);
    tally->messages++;
    if (g_str_has_prefix(*line++, "refused\t")) {
      g_print("%s: HAPI refuses a message: %.100s\n", tally->file, line[-1] + strlen("refused\t"));
      tally->refused_by_hapi++;
    } else if (message && rw_message_get_index(message, NULL)) {
      line = compare_message(tally, message, line);
    } else {
      fail(tally, "HAPI reads a message that is refused here");
      while (is_value(*line))
        line++;
    }
  }
  if (read_next(reader))
    fail(tally, "HAPI was given fewer messages");
  return line;
}

int main(int argc, char **argv) {
  g_autofree char *text = NULL;
  if (argc != 3 || !g_file_get_contents(argv[2], &text, NULL, NULL)) {
    g_printerr("Usage: %s CORPUS READINGS\n", argv[0]);
    return 2;
  }
  setlocale(LC_ALL, "C.UTF-8");
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  Tally tally = {0};
  for (char **line = lines; *line && **line;)
    line = compare_file(&tally, argv[1], line);

  g_print("%u messages, of which HAPI refuses %u. %u values agree.\n", tally.messages, tally.refused_by_hapi,
          tally.agreed);
  for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
    g_print("%6u  %s\n", tally.explained[i], kinds[i].reason);
  g_print("%6u  Unexplained\n", tally.failures);
  return tally.failures > 0 || tally.agreed == 0;
}
