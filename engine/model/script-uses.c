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
    lexer->line += *lexer->at == '\n';
}

static void emit(Lexer *lexer, TokenKind kind, RwSpan span, const char *next) {
  const Token token = {kind, span, lexer->line};
  g_array_append_val(lexer->tokens, token);
  skip_to(lexer, MIN(next, lexer->end));
}

static gboolean is_word_byte(char byte) {
  return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || (guchar)byte >= 0x80;
}

static const char *find_or_end(const Lexer *lexer, const char *text) {
  const char *found = memmem(lexer->at + 2, (gsize)(lexer->end - lexer->at - 2), text, strlen(text));
  return found ? found + strlen(text) : lexer->end;
}

/* A slash divides after a value, and starts a regular expression anywhere else. */
static gboolean expects_value(const Lexer *lexer) {
  if (lexer->tokens->len == 0)
    return TRUE;
  const Token *last = &g_array_index(lexer->tokens, Token, lexer->tokens->len - 1);
  return last->kind == WORD ? rw_span_is(last->span, "return") || rw_span_is(last->span, "case")
                            : last->kind == OTHER && !strchr(")]}", last->span.data[0]);
}

static void take_regex(Lexer *lexer) {
  const char *at = lexer->at + 1;
  for (gboolean in_class = FALSE; at < lexer->end && *at != '\n' && (in_class || *at != '/'); at++) {
    in_class = *at == '[' || (in_class && *at != ']');
    at += *at == '\\';
  }
  emit(lexer, WORD, (RwSpan){lexer->at, 1}, at + 1);
}

/* Returns whether it stopped at a “${”, within which there is code again. */
static gboolean take_string(Lexer *lexer, char quote) {
  const char *start = lexer->at + 1;
  const char *at = start;
  for (; at < lexer->end && *at != quote; at += 1 + (*at == '\\')) {
    if (quote == '`' && rw_span_has_prefix(rw_span_between(at, lexer->end), "${")) {
      emit(lexer, OTHER, (RwSpan){at + 1, 1}, at + 2);
      return TRUE;
    }
  }
  emit(lexer, *lexer->at == quote ? STRING : WORD, rw_span_between(start, MIN(at, lexer->end)), at + 1);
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
      skip_to(&lexer, find_or_end(&lexer, lexer.at[1] == '/' ? "\n" : "*/"));
    else if (byte == '/' && expects_value(&lexer))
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

static Token token_at(const GArray *tokens, guint i) {
  return i < tokens->len ? g_array_index(tokens, Token, i) : (Token){OTHER, {"", 0}, 0};
}

static gboolean is(Token token, const char *text) {
  return token.kind != STRING && rw_span_is(token.span, text);
}

static void add_use(GArray *uses, const RwFile *script, RwUseKind kind, const Token *name, guint line) {
  const RwUse use = {kind, name ? g_strndup(name->span.data, name->span.size) : NULL, script->path, "script",
                     line};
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
    if (is(callee, calls[j].name))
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
    if (token.kind == OTHER || (!is(next, "=") && !is(next, ":")) || value.kind != STRING ||
        value.span.size == 0)
      continue;
    g_autofree char *name = g_strndup(token.span.data, token.span.size);
    if (rw_name_suggests_credential(name))
      add_use(uses, script, RW_USE_CREDENTIAL, &token, token.line);
  }
}
