/* Loads data/dictionaries/hl7.tsv a version at a time, and answers from it. */

#include "engine/formats/hl7/dictionary.h"

#include "engine/engine-resources.h"

#include <stdlib.h>

#define MOST_CELLS 9

static const char *const versions[RW_HL7_N_VERSIONS] = {"2.1",   "2.2", "2.3", "2.3.1", "2.4", "2.5",
                                                        "2.5.1", "2.6", "2.7", "2.7.1", "2.8"};

static const RwHl7Item unknown_item = {.title = "", .standard_title = "", .type = "", .table = ""};

typedef struct {
  const char *text;
  RwHl7Grammar *grammar; /* set once */
} Structure;

struct RwHl7Dictionary {
  GStringChunk *strings;
  GHashTable *titles;     /* of segments */
  GHashTable *fields;     /* GArray of RwHl7Item, by segment */
  GHashTable *components; /* the same, by type */
  GHashTable *structures; /* Structure */
  GHashTable *events;     /* the name of a structure */
  GHashTable *tables;     /* a set of codes */
};

struct RwDefinition {
  char *rows;
  RwHl7Dictionary *dictionaries[RW_HL7_N_VERSIONS]; /* each set once */
};

static GHashTable *table_new(void) {
  return g_hash_table_new(g_str_hash, g_str_equal);
}

/* @cells are the owner, number, title, type, required, repeats, table and length. */
static void add_item(GHashTable *lists, char *const *cells, gboolean is_standard) {
  GArray *items = g_hash_table_lookup(lists, cells[0]);
  if (!items) {
    items = g_array_new(FALSE, FALSE, sizeof(RwHl7Item));
    g_hash_table_insert(lists, cells[0], items);
  }
  const guint position = (guint)strtoul(cells[1], NULL, 10);
  while (items->len < position)
    g_array_append_vals(items, &unknown_item, 1);

  RwHl7Item *item = &g_array_index(items, RwHl7Item, position - 1);
  item->title = *cells[2] ? cells[2] : item->title;
  item->standard_title = is_standard ? item->title : item->standard_title;
  item->type = *cells[3] ? cells[3] : item->type;
  item->required = *cells[4] ? *cells[4] == 'y' : item->required;
  item->repeats = *cells[5] ? *cells[5] == 'y' : item->repeats;
  item->table = *cells[6] ? cells[6] : item->table;
  item->length = *cells[7] ? (guint)strtoul(cells[7], NULL, 10) : item->length;
}

/* Ends the first cell of *@rest, and moves past it. Empty after the last. */
static char *take_cell(char **rest) {
  char *cell = *rest;
  *rest += strcspn(cell, "\t");
  if (**rest)
    *(*rest)++ = '\0';
  return cell;
}

static void add_codes(RwHl7Dictionary *dictionary, char *rest) {
  char *table = take_cell(&rest);
  if (!g_hash_table_contains(dictionary->tables, table))
    g_hash_table_insert(dictionary->tables, table, table_new());
  while (*rest)
    g_hash_table_add(g_hash_table_lookup(dictionary->tables, table), take_cell(&rest));
}

static void add_row(RwHl7Dictionary *dictionary, RwSpan row, gboolean is_standard) {
  char *rest = g_string_chunk_insert_len(dictionary->strings, row.data, (gssize)row.size);
  const char kind = *take_cell(&rest);
  char *cells[MOST_CELLS];
  for (guint i = 0; kind != 'T' && i < MOST_CELLS; i++)
    cells[i] = take_cell(&rest);

  if (kind == 'T')
    add_codes(dictionary, rest);
  else if (kind == 'F' || kind == 'C')
    add_item(kind == 'F' ? dictionary->fields : dictionary->components, cells, is_standard);
  else if (kind == 'M')
    g_hash_table_insert(dictionary->structures, cells[0],
                        g_memdup2(&(Structure){cells[1], NULL}, sizeof(Structure)));
  else if (kind == 'E')
    g_hash_table_insert(dictionary->events, cells[0], cells[1]);
  else if (kind == 'S' && (*cells[1] || !g_hash_table_contains(dictionary->titles, cells[0])))
    g_hash_table_insert(dictionary->titles, cells[0], cells[1]);
}

/* The names of versions sort as text. */
static int compare_version(RwSpan name, guint version) {
  const gsize size = strlen(versions[version]);
  const int order = memcmp(name.data, versions[version], MIN(name.size, size));
  return order ? order : (name.size > size) - (name.size < size);
}

static RwHl7Dictionary *load(const char *additions, guint version) {
  RwHl7Dictionary *dictionary = g_new(RwHl7Dictionary, 1);
  *dictionary = (RwHl7Dictionary){g_string_chunk_new(G_MAXUINT16),
                                  table_new(),
                                  table_new(),
                                  table_new(),
                                  table_new(),
                                  table_new(),
                                  table_new()};

  /* Naming the resource links it. What the call returns is NULL while another thread is registering it. */
  rw_engine_get_resource();
  g_autoptr(GBytes) file = g_resources_lookup_data("/org/routewright/engine/hl7.tsv", 0, NULL);
  RwSpan rest = rw_span_of_bytes(file);
  for (RwSpan row, first, last; rw_hl7_next_part(&rest, '\n', &row);)
    if (rw_hl7_next_part(&row, '\t', &first) && rw_hl7_next_part(&row, '\t', &last) &&
        compare_version(first, version) <= 0 && compare_version(last, version) >= 0)
      add_row(dictionary, row, TRUE);

  rest = rw_span_of_string(additions ? additions : "");
  for (RwSpan row; rw_hl7_next_part(&rest, '\n', &row);)
    add_row(dictionary, row, FALSE);
  return dictionary;
}

RwDefinition *rw_hl7_definition_new(char *rows) {
  return g_memdup2(&(RwDefinition){.rows = rows}, sizeof(RwDefinition));
}

const RwHl7Dictionary *rw_hl7_dictionary_get(const RwDefinition *definition, guint version) {
  static RwDefinition standard;
  RwDefinition *own = definition ? (RwDefinition *)definition : &standard;
  if (g_once_init_enter(&own->dictionaries[version]))
    g_once_init_leave(&own->dictionaries[version], load(own->rows, version));
  return own->dictionaries[version];
}

static RwSpan read_component(const RwHl7Index *index, RwSpan segment, const char *id, guint field,
                             guint component) {
  const RwHl7Path path = {
      .segment = {id[0], id[1], id[2]}, .position = {field, 1, component}, .depth = RW_HL7_COMPONENT + 1};
  return rw_hl7_locate(index, segment, &path).span;
}

guint rw_hl7_version_of(const RwHl7Index *index) {
  const RwSpan name = read_component(index, rw_hl7_segment(index, 0), "MSH", 12, 1);
  if (!rw_span_has_prefix(name, "2."))
    return RW_HL7_USUAL_VERSION;
  guint version = RW_HL7_N_VERSIONS - 1;
  while (version > 0 && compare_version(name, version) < 0)
    version--;
  return version;
}

const RwHl7Dictionary *rw_hl7_dictionary_of(const RwHl7Index *index) {
  return rw_hl7_dictionary_get(index->definition, rw_hl7_version_of(index));
}

/* Takes @name. */
static Structure *find_structure(const RwHl7Dictionary *dictionary, char *name) {
  const char *shared = g_hash_table_lookup(dictionary->events, name);
  const char *further = shared ? g_hash_table_lookup(dictionary->events, shared) : NULL;
  Structure *structure = g_hash_table_lookup(dictionary->structures, further  ? further
                                                                     : shared ? shared
                                                                              : name);
  g_free(name);
  return structure;
}

const RwHl7Grammar *rw_hl7_grammar_of(const RwHl7Index *index) {
  const RwHl7Dictionary *dictionary = rw_hl7_dictionary_of(index);
  const RwSpan header = rw_hl7_segment(index, 0);
  const RwSpan type = read_component(index, header, "MSH", 9, 1);
  const RwSpan named = read_component(index, header, "MSH", 9, 3);
  RwSpan event = read_component(index, header, "MSH", 9, 2);
  /* Version 2.1 has the event only in EVN. */
  if (event.size == 0)
    event = rw_hl7_raw_field(index, "EVN", 1);

  Structure *structure = find_structure(dictionary, g_strndup(named.data, named.size));
  if (!structure)
    structure = find_structure(
        dictionary, g_strdup_printf("%.*s_%.*s", (int)type.size, type.data, (int)event.size, event.data));
  if (!structure)
    structure = find_structure(dictionary, g_strndup(type.data, type.size));
  if (structure && g_once_init_enter(&structure->grammar))
    g_once_init_leave(&structure->grammar, rw_hl7_grammar_new(structure->text));
  return structure ? structure->grammar : NULL;
}

const char *rw_hl7_dictionary_title(const RwHl7Dictionary *dictionary, const char *id) {
  return g_hash_table_lookup(dictionary->titles, id);
}

static RwHl7Items find_items(GHashTable *lists, const char *owner) {
  const GArray *items = g_hash_table_lookup(lists, owner);
  return items ? (RwHl7Items){(const RwHl7Item *)items->data, items->len} : (RwHl7Items){NULL, 0};
}

RwHl7Items rw_hl7_dictionary_fields(const RwHl7Dictionary *dictionary, const char *id) {
  return find_items(dictionary->fields, id);
}

RwHl7Items rw_hl7_dictionary_components(const RwHl7Dictionary *dictionary, const char *type) {
  return find_items(dictionary->components, type);
}

gboolean rw_hl7_dictionary_allows(const RwHl7Dictionary *dictionary, const char *table, const char *code) {
  GHashTable *codes = g_hash_table_lookup(dictionary->tables, table);
  return !codes || g_hash_table_contains(codes, code);
}

const RwHl7Item *rw_hl7_item_at(RwHl7Items items, guint position) {
  return position > 0 && position <= items.count ? &items.items[position - 1] : &unknown_item;
}

const char *rw_hl7_type_of_field(const RwHl7Index *index, RwSpan segment, const RwHl7Item *field,
                                 char buffer[4]) {
  if (!g_str_equal(field->type, "VARIES") || !rw_hl7_segment_is(index, segment, "OBX"))
    return field->type;
  const RwSpan type = read_component(index, segment, "OBX", 2, 1);
  g_snprintf(buffer, 4, "%.*s", type.size < 4 ? (int)type.size : 0, type.data);
  return buffer;
}
