/* Finds what a script refers to, without running it. */

#include "engine/model/references.h"

typedef enum {
  WORD,
  STRING, /* a whole literal; its span is what lies between the quotes */
  OTHER,
} TokenKind;

typedef struct {
  TokenKind kind;
  RwSpan span;
  guint line;
} Token;

typedef struct {
  const char *at;
  const char *end;
  guint line;
  GArray *tokens;
} Lexer;

static void skip_to(Lexer *lexer, const char *to) {
  for (; lexer->at < to; lexer->at++)
    lexer->line +=
        *lexer->at == '\n' || (*lexer->at == '\r' && (lexer->at + 1 == lexer->end || lexer->at[1] != '\n'));
}

static void emit(Lexer *lexer, TokenKind kind, RwSpan span, const char *next) {
  const Token token = {kind, span, lexer->line};
  g_array_append_val(lexer->tokens, token);
  skip_to(lexer, MIN(next, lexer->end));
}

static gboolean is_word_byte(char byte) {
  return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || (guchar)byte >= 0x80;
}

static gboolean is_line_end(char byte) {
  return byte == '\n' || byte == '\r';
}

static void skip_comment(Lexer *lexer) {
  const char *at = lexer->at + 2;
  if (lexer->at[1] == '*') {
    at = memmem(at, (gsize)(lexer->end - at), "*/", 2);
    at = at ? at + 2 : lexer->end;
  } else {
    while (at < lexer->end && !is_line_end(*at))
      at++;
  }
  skip_to(lexer, at);
}

/* @i may have run off either end. */
static Token token_at(const GArray *tokens, guint i) {
  return i < tokens->len ? g_array_index(tokens, Token, i) : (Token){OTHER, {"", 0}, 0};
}

static gboolean is(Token token, const char *text) {
  return token.kind != STRING && rw_span_is(token.span, text);
}

static gboolean is_one_of(Token token, const char *const *texts) {
  while (*texts && !is(token, *texts))
    texts++;
  return *texts != NULL;
}

/* Whether the bracket at @i closes the head of an if or a loop. */
static gboolean closes_condition(const GArray *tokens, guint i) {
  for (int depth = 0; i < tokens->len; i--) {
    depth += is(token_at(tokens, i), ")") - is(token_at(tokens, i), "(");
    if (depth == 0)
      return is_one_of(token_at(tokens, i - 1), (const char *const[]){"if", "while", "for", NULL});
  }
  return FALSE;
}

/* A slash divides after a value, and starts a regular expression anywhere else. */
static gboolean expects_value(const GArray *tokens) {
  static const char *const keywords[] = {"return", "case", "else",  "do",    "typeof", "instanceof", "in",
                                         "of",     "void", "throw", "yield", "await",  NULL};
  const Token last = token_at(tokens, tokens->len - 1);
  const Token before = token_at(tokens, tokens->len - 2);
  if (last.kind != OTHER)
    return is_one_of(last, keywords) && !is(before, ".");
  if (is(last, ")"))
    return closes_condition(tokens, tokens->len - 1);
  const gboolean counts = (is(last, "+") && is(before, "+")) || (is(last, "-") && is(before, "-"));
  return !counts && !is(last, "]") && !is(last, "}");
}

static void take_regex(Lexer *lexer) {
  const char *at = lexer->at + 1;
  for (gboolean in_class = FALSE; at < lexer->end && !is_line_end(*at) && (in_class || *at != '/'); at++) {
    in_class = *at == '[' || (in_class && *at != ']');
    at += *at == '\\';
  }
  emit(lexer, WORD, (RwSpan){lexer->at, 1}, at + 1);
}

/* Returns whether it stopped at a “${”, within which there is code again. */
static gboolean take_string(Lexer *lexer, char quote) {
  const char *start = lexer->at + 1;
  const char *at = start;
  for (; at < lexer->end && *at != quote && (quote == '`' || !is_line_end(*at)); at++) {
    if (*at == '\\')
      at += rw_span_has_prefix(rw_span_between(at, lexer->end), "\\\r\n") ? 2 : 1;
    else if (quote == '`' && rw_span_has_prefix(rw_span_between(at, lexer->end), "${")) {
      emit(lexer, OTHER, (RwSpan){at + 1, 1}, at + 2);
      return TRUE;
    }
  }
  if (*lexer->at == quote)
    emit(lexer, STRING, rw_span_between(start, MIN(at, lexer->end)), at + 1);
  else
    emit(lexer, WORD, (RwSpan){"`", 1}, at + 1);
  return FALSE;
}

static void take_word(Lexer *lexer) {
  const char *at = lexer->at;
  while (at < lexer->end && is_word_byte(*at))
    at++;
  emit(lexer, WORD, rw_span_between(lexer->at, at), at);
}

static GArray *split_into_tokens(RwSpan source) {
  Lexer lexer = {source.data, rw_span_end(source), 1, g_array_new(FALSE, FALSE, sizeof(Token))};
  g_autoptr(GString) braces = g_string_new(NULL); /* those that are open; a backquote for one in a template */
  if (rw_span_has_prefix(source, RW_UTF8_BOM))
    lexer.at += strlen(RW_UTF8_BOM);
  while (lexer.at < lexer.end) {
    const RwSpan rest = rw_span_between(lexer.at, lexer.end);
    const char byte = *lexer.at;
    const gboolean resumes = byte == '}' && braces->len > 0 && braces->str[braces->len - 1] == '`';
    if (byte == '}' && braces->len > 0)
      g_string_truncate(braces, braces->len - 1);
    if (byte == '{')
      g_string_append_c(braces, '{');

    if (g_ascii_isspace(byte))
      skip_to(&lexer, lexer.at + 1);
    else if (rw_span_has_prefix(rest, "//") || rw_span_has_prefix(rest, "/*"))
      skip_comment(&lexer);
    else if (byte == '/' && expects_value(lexer.tokens))
      take_regex(&lexer);
    else if (byte == '\'' || byte == '"' || byte == '`' || resumes)
      g_string_append(braces, take_string(&lexer, (char)(resumes ? '`' : byte)) ? "`" : "");
    else if (is_word_byte(byte))
      take_word(&lexer);
    else
      emit(&lexer, OTHER, (RwSpan){lexer.at, 1}, lexer.at + 1);
  }
  return lexer.tokens;
}

static void add_use(GArray *uses, const RwFile *script, RwUseKind kind, const Token *name, guint line) {
  const RwUse use = {
      kind, name ? g_strndup(name->span.data, name->span.size) : NULL, script->path, "script", line, FALSE};
  g_array_append_val(uses, use);
}

/* Whether the arguments that start at @i end in “.text)”. */
static gboolean ends_with_body(const GArray *tokens, guint i) {
  for (int depth = 1; i < tokens->len; i++) {
    depth += is(token_at(tokens, i), "(") - is(token_at(tokens, i), ")");
    if (depth == 0)
      return is(token_at(tokens, i - 1), "text") && is(token_at(tokens, i - 2), ".");
  }
  return FALSE;
}

static void note_call(const RwFile *script, const GArray *tokens, guint i, GArray *uses) {
  static const struct {
    const char *name;
    RwUseKind kind;
  } calls[] = {{"getVariable", RW_USE_VARIABLE},     {"getProperty", RW_USE_PROPERTY_READ},
               {"setProperty", RW_USE_PROPERTY_SET}, {"require", RW_USE_LIBRARY},
               {"getField", RW_USE_FIELD},           {"setField", RW_USE_FIELD},
               {"setRawField", RW_USE_FIELD},        {"getRepeatCount", RW_USE_FIELD}};
  const Token callee = token_at(tokens, i);
  const Token first = token_at(tokens, i + 2);
  const Token after = token_at(tokens, i + 3);
  const Token *name = first.kind == STRING && (is(after, ",") || is(after, ")")) ? &first : NULL;
  for (gsize j = 0; j < G_N_ELEMENTS(calls); j++)
    if (is(callee, calls[j].name) && (calls[j].kind != RW_USE_LIBRARY || !is(token_at(tokens, i - 1), ".")))
      add_use(uses, script, calls[j].kind, name, callee.line);
  if (is(callee, "getPropertyNames"))
    add_use(uses, script, RW_USE_PROPERTY_READ, NULL, callee.line);
  if (is(callee, "setProperty") && ends_with_body(tokens, i + 2))
    add_use(uses, script, RW_USE_BODY_IN_PROPERTY, name, callee.line);
}

gboolean rw_name_suggests_credential(const char *name) {
  static const char *const endings[] = {"password", "passwd", "passphrase", "secret",
                                        "token",    "apikey", "api_key",    "api-key"};
  g_autofree char *lower = g_ascii_strdown(name, -1);
  for (gsize i = 0; i < G_N_ELEMENTS(endings); i++)
    if (g_str_has_suffix(lower, endings[i]))
      return TRUE;
  return FALSE;
}

void rw_script_list_uses(const RwFile *script, GArray *uses) {
  if (script->kind != RW_FILE_SCRIPT || script->problems->len > 0)
    return;
  g_autoptr(GArray) tokens = split_into_tokens(rw_span_of_bytes(script->bytes));
  for (guint i = 0; i < tokens->len; i++) {
    const Token token = token_at(tokens, i);
    const Token next = token_at(tokens, i + 1);
    const Token value = token_at(tokens, i + 2);
    if (token.kind == WORD && is(next, "("))
      note_call(script, tokens, i, uses);
    const gboolean is_key =
        is(next, ":") && is_one_of(token_at(tokens, i - 1), (const char *const[]){"{", ",", NULL});
    if (token.kind == OTHER || (!is(next, "=") && !is_key) || value.kind != STRING || value.span.size == 0)
      continue;
    g_autofree char *name = g_strndup(token.span.data, token.span.size);
    if (rw_name_suggests_credential(name))
      add_use(uses, script, RW_USE_CREDENTIAL, &token, token.line);
  }
}
