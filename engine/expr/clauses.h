#pragma once

#include "engine/expr/condition-tree.h"

/* A condition as rows of field, operator and value, all joined by “and” or all by “or”. */

typedef struct {
  const char *title;  /* marked with N_() */
  const char *phrase; /* as written in a condition */
  RwTest test;
  gboolean negated;
  gboolean takes_value;
  gboolean takes_list;
} RwClauseOperator;

/* Ended by an empty row. */
extern const RwClauseOperator rw_clause_operators[];

/* A value is text as it stands, unless it is a number, `${field}`, `${@property}`, `$(Variable)` or in single
 * quotes. Commas part a list. */
typedef struct {
  char *field;
  guint operation; /* its place among the operators */
  char *value;
} RwClause;

typedef struct {
  gboolean any;
  GArray *rows; /* RwClause */
} RwClauses;

RwClauses *rw_clauses_new(gboolean any);
void rw_clauses_free(RwClauses *clauses);

/* Copies the strings. */
void rw_clauses_add(RwClauses *clauses, const char *field, guint operation, const char *value);

/* Newly allocated. Rows with no field are left out. */
char *rw_clauses_write(const RwClauses *clauses);

/* NULL if @text is not valid, or says what rows cannot. */
RwClauses *rw_clauses_read(const char *text, const RwFormat *format);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RwClauses, rw_clauses_free)
