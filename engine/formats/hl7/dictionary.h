#pragma once

/* What one version of the standard says, with a project's additions. All of it is loaded on first use, is
 * safe to share between threads, and lasts as long as the process. */

#include "engine/formats/hl7/grammar.h"
#include "engine/formats/hl7/private.h"

#define RW_HL7_N_VERSIONS 11
/* 2.5.1, which stands in where a message names no version. */
#define RW_HL7_USUAL_VERSION 6

typedef struct RwHl7Dictionary RwHl7Dictionary;

/* A field or a component. Its strings are empty where nothing is known. */
typedef struct {
  const char *title;
  const char *standard_title; /* differs where a project has renamed it */
  const char *type;
  const char *table;
  gboolean required;
  gboolean repeats;
  guint length;
} RwHl7Item;

/* The fields of a segment, or the components of a type. */
typedef struct {
  const RwHl7Item *items;
  guint count;
} RwHl7Items;

/* Takes @rows, which are like those of hl7.tsv without the versions. An empty cell changes nothing. */
RwDefinition *rw_hl7_definition_new(char *rows);

/* @definition is NULL for the standard alone. @version counts from 0, which is 2.1. */
const RwHl7Dictionary *rw_hl7_dictionary_get(const RwDefinition *definition, guint version);

/* The latest version that is not after the one in MSH-12. */
guint rw_hl7_version_of(const RwHl7Index *index);
const RwHl7Dictionary *rw_hl7_dictionary_of(const RwHl7Index *index);
/* By MSH-9. NULL if the message's version has no such structure. */
const RwHl7Grammar *rw_hl7_grammar_of(const RwHl7Index *index);

/* NULL for an unknown segment. */
const char *rw_hl7_dictionary_title(const RwHl7Dictionary *dictionary, const char *id);
RwHl7Items rw_hl7_dictionary_fields(const RwHl7Dictionary *dictionary, const char *id);
RwHl7Items rw_hl7_dictionary_components(const RwHl7Dictionary *dictionary, const char *type);
/* TRUE also if the table is unknown. */
gboolean rw_hl7_dictionary_allows(const RwHl7Dictionary *dictionary, const char *table, const char *code);

/* @position counts from 1. An item of which nothing is known, if there are not so many. */
const RwHl7Item *rw_hl7_item_at(RwHl7Items items, guint position);

/* The type of a field of @segment, which for OBX-5 is what OBX-2 says. */
const char *rw_hl7_type_of_field(const RwHl7Index *index, RwSpan segment, const RwHl7Item *field,
                                 char buffer[4]);
