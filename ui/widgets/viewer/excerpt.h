#pragma once

#include "engine/core/field.h"

#define RW_EXCERPT_SIZE ((gsize)16 * 1024)

/* A part of a message as text that GTK lays out quickly: each line end is LF, very long lines are broken, and
 * bytes that are not text show as \xNN. Offsets count the source's bytes. */
typedef struct {
  char *text;
  gsize start;
  gsize end;
  GArray *offsets; /* gsize, for each character and then for the end */
} RwExcerpt;

/* Of about @size bytes from @start. */
RwExcerpt rw_excerpt_make(RwSource source, gsize start, gsize size);
void rw_excerpt_clear(RwExcerpt *excerpt);

/* A place at or a little before @offset where an excerpt reads well from: best the start of a line. */
gsize rw_excerpt_find_start(RwSource source, gsize offset);

/* The first character at or after @offset. */
int rw_excerpt_find_character(const RwExcerpt *excerpt, gsize offset);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RwExcerpt, rw_excerpt_clear)
