#include "engine/expr/clauses.h"

#include <glib/gi18n.h>

const RwClauseOperator rw_clause_operators[] = {
    {N_("is"), "=", RW_TEST_EQUAL, FALSE, TRUE, FALSE},
    {N_("is not"), "!=", RW_TEST_EQUAL, TRUE, TRUE, FALSE},
    {N_("is one of"), "in", RW_TEST_EQUAL, FALSE, TRUE, TRUE},
    {N_("is none of"), "not in", RW_TEST_EQUAL, TRUE, TRUE, TRUE},
    {N_("contains"), "contains", RW_TEST_CONTAINS, FALSE, TRUE, FALSE},
    {N_("does not contain"), "not contains", RW_TEST_CONTAINS, TRUE, TRUE, FALSE},
    {N_("starts with"), "starts with", RW_TEST_STARTS_WITH, FALSE, TRUE, FALSE},
    {N_("ends with"), "ends with", RW_TEST_ENDS_WITH, FALSE, TRUE, FALSE},
    {N_("matches"), "matches", RW_TEST_MATCHES, FALSE, TRUE, FALSE},
    {N_("does not match"), "not matches", RW_TEST_MATCHES, TRUE, TRUE, FALSE},
    {N_("is less than"), "<", RW_TEST_LESS, FALSE, TRUE, FALSE},
    {N_("is at most"), "<=", RW_TEST_AT_MOST, FALSE, TRUE, FALSE},
    {N_("is more than"), ">", RW_TEST_GREATER, FALSE, TRUE, FALSE},
    {N_("is at least"), ">=", RW_TEST_AT_LEAST, FALSE, TRUE, FALSE},
    {N_("is present"), "is present", RW_TEST_PRESENT, FALSE, FALSE, FALSE},
    {N_("is empty"), "is empty", RW_TEST_PRESENT, TRUE, FALSE, FALSE},
    {N_("is absent"), "is absent", RW_TEST_EXISTS, TRUE, FALSE, FALSE},
    {N_("is null"), "is null", RW_TEST_NULL, FALSE, FALSE, FALSE},
    {0},
};

static void clause_clear(RwClause *clause) {
  g_free(clause->field);
  g_free(clause->value);
}

RwClauses *rw_clauses_new(gboolean any) {
  RwClauses *clauses = g_new(RwClauses, 1);
  *clauses = (RwClauses){any, g_array_new(FALSE, FALSE, sizeof(RwClause))};
  g_array_set_clear_func(clauses->rows, (GDestroyNotify)clause_clear);
  return clauses;
}

void rw_clauses_free(RwClauses *clauses) {
  g_array_unref(clauses->rows);
  g_free(clauses);
}

void rw_clauses_add(RwClauses *clauses, const char *field, guint operation, const char *value) {
  g_array_append_vals(clauses->rows, &(RwClause){g_strstrip(g_strdup(field)), operation, g_strdup(value)}, 1);
}

static char *quote(const char *text) {
  GString *quoted = g_string_new(text);
  g_string_replace(quoted, "'", "''", 0);
  return g_string_free(g_string_append_c(g_string_prepend_c(quoted, '\''), '\''), FALSE);
}

/* In braces where a condition would take it for something else, as it would many a column's name. */
static char *write_path(const char *path, gboolean is_subject) {
  const gboolean is_word =
      g_regex_match_simple("^(?![-+]?[0-9.]+\\z)(\\[[^]]*\\]|[^\\s()=!<>,'\"])+\\z", path, 0, 0);
  return is_word && (is_subject || strpbrk(path, "-.[/@")) ? g_strdup(path) : g_strdup_printf("${%s}", path);
}

/* A code such as 007 is text, and so is whatever is searched for. */
static char *write_value(const char *value, const RwClauseOperator *op) {
  const gboolean compares = op->test >= RW_TEST_EQUAL && op->test <= RW_TEST_AT_LEAST;
  if (g_regex_match_simple("^\\$\\{[^}]+\\}\\z", value, 0, 0)) {
    g_autofree char *path = g_strndup(value + 2, strlen(value) - 3);
    const gboolean is_odd_number = g_regex_match_simple("^(\\+|-?0)[0-9]+(\\.[0-9]+)?\\z", path, 0, 0);
    return is_odd_number ? g_steal_pointer(&path) : write_path(path, FALSE);
  }
  if (g_regex_match_simple("^(\\$\\([^)]+\\)|'([^']|'')*')\\z", value, 0, 0) ||
      (compares && g_regex_match_simple("^-?(0|[1-9][0-9]*)(\\.[0-9]+)?\\z", value, 0, 0)))
    return g_strdup(value);
  return quote(value);
}

static char *write_list(const char *value, const RwClauseOperator *op) {
  g_auto(GStrv) items = g_strsplit(*value ? value : " ", ",", -1);
  for (char **item = items; *item; item++) {
    g_autofree char *plain = *item;
    *item = write_value(g_strstrip(plain), op);
  }
  g_autofree char *joined = g_strjoinv(", ", items);
  return g_strconcat("(", joined, ")", NULL);
}

char *rw_clauses_write(const RwClauses *clauses) {
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < clauses->rows->len; i++) {
    const RwClause *clause = &g_array_index(clauses->rows, RwClause, i);
    const RwClauseOperator *op = &rw_clause_operators[clause->operation];
    if (!*clause->field)
      continue;
    g_autofree char *value =
        !op->takes_value ? NULL : (op->takes_list ? write_list : write_value)(clause->value, op);
    const gboolean is_path = !g_regex_match_simple("^([$'\"]|[-+]?[0-9.]+\\z)", clause->field, 0, 0);
    g_autofree char *field = is_path ? write_path(clause->field, TRUE) : g_strdup(clause->field);
    g_autofree char *test = g_strjoin(" ", field, op->phrase, value, NULL);
    g_string_append_printf(text, "%s%s", text->len == 0 ? "" : clauses->any ? " or " : " and ", test);
  }
  return g_string_free(text, FALSE);
}

/* As it is written in a condition. */
static char *spell(const RwOperand *operand, gboolean is_subject) {
  switch (operand->kind) {
  case RW_OPERAND_TEXT:
    return quote(operand->text);
  case RW_OPERAND_VARIABLE:
    return g_strdup_printf("$(%s)", operand->text);
  case RW_OPERAND_PROPERTY:
    return g_strconcat("@", operand->text, NULL);
  default:
    return operand->path ? write_path(operand->path->text, is_subject) : g_strdup(operand->text);
  }
}

/* The plainest value that is written back as @operand; NULL if there is none. */
static char *read_value(const RwOperand *operand, const RwClauseOperator *op) {
  g_autofree char *spelt = spell(operand, FALSE);
  g_autofree char *braced = g_strdup_printf("${%s}", spelt);
  g_autofree char *wanted = op->takes_list ? g_strconcat("(", spelt, ")", NULL) : g_strdup(spelt);
  const char *const candidates[] = {operand->kind == RW_OPERAND_TEXT ? operand->text : spelt, spelt, braced};
  for (gsize i = 0; i < G_N_ELEMENTS(candidates); i++) {
    g_autofree char *written = (op->takes_list ? write_list : write_value)(candidates[i], op);
    if (g_str_equal(written, wanted))
      return g_strdup(candidates[i]);
  }
  return NULL;
}

static gboolean read_clause(RwClauses *clauses, const RwCondition *test) {
  const RwClauseOperator *op = rw_clause_operators;
  while (op->title && (op->test != test->test || op->negated != test->negated ||
                       op->takes_list != (test->operands->len > 2)))
    op++;
  if (!op->title)
    return FALSE;

  g_autoptr(GString) values = g_string_new(NULL);
  for (guint i = 1; i < test->operands->len; i++) {
    g_autofree char *value = read_value(&g_array_index(test->operands, RwOperand, i), op);
    if (!value)
      return FALSE;
    g_string_append_printf(values, "%s%s", i > 1 ? ", " : "", value);
  }
  g_autofree char *field = spell(&g_array_index(test->operands, RwOperand, 0), TRUE);
  rw_clauses_add(clauses, field, (guint)(op - rw_clause_operators), values->str);
  return TRUE;
}

/* Compiling puts a variable's value in its place, so each is given its own name for a value. */
static GHashTable *name_variables(const char *text) {
  GHashTable *variables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (const char *at = strstr(text, "$("); at; at = strstr(at + 1, "$("))
    g_hash_table_add(variables, g_strndup(at + 2, strcspn(at + 2, ")")));
  return variables;
}

RwClauses *rw_clauses_read(const char *text, const RwFormat *format) {
  if (!*text)
    return rw_clauses_new(FALSE);
  g_autoptr(GHashTable) variables = name_variables(text);
  g_autoptr(RwCondition) condition =
      rw_condition_compile(text, &(RwScope){.format = format, .variables = variables}, NULL);
  if (!condition || (condition->children->len > 0 && condition->negated))
    return NULL;

  g_autoptr(RwClauses) clauses = rw_clauses_new(condition->test == RW_TEST_ANY);
  for (guint i = 0; i < MAX(condition->children->len, 1); i++)
    if (!read_clause(clauses, condition->children->len > 0 ? condition->children->pdata[i] : condition))
      return NULL;
  return g_steal_pointer(&clauses);
}
