#include "engine/filters/pattern.h"

#include "engine/core/error.h"
#include "engine/core/limits.h"

#include <glib/gi18n.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

struct RwPattern {
  pcre2_code *code;
  gboolean is_regex;
};

static void fail(const char *format, int code, GError **error) {
  PCRE2_UCHAR reason[256];
  pcre2_get_error_message(code, reason, sizeof reason);
  rw_fail(error, RW_ERROR_INVALID, format, (const char *)reason);
}

RwPattern *rw_pattern_new(const char *find, gboolean is_regex, gboolean ignores_case, GError **error) {
  const guint32 options = PCRE2_UTF | (ignores_case ? PCRE2_CASELESS : 0) |
                          (is_regex ? PCRE2_UCP | PCRE2_MULTILINE | PCRE2_NEVER_BACKSLASH_C : PCRE2_LITERAL);
  pcre2_compile_context *context = pcre2_compile_context_create(NULL);
  pcre2_set_newline(context, PCRE2_NEWLINE_ANYCRLF);
  int mistake = 0;
  pcre2_code *code =
      pcre2_compile((PCRE2_SPTR)find, strlen(find), options, &mistake, &(PCRE2_SIZE){0}, context);
  pcre2_compile_context_free(context);
  if (code)
    return g_memdup2(&(RwPattern){code, is_regex}, sizeof(RwPattern));
  fail(_("The regular expression has a mistake: %s"), mistake, error);
  return NULL;
}

void rw_pattern_free(RwPattern *pattern) {
  pcre2_code_free(pattern->code);
  g_free(pattern);
}

/* PCRE2 writes a group with a dollar sign, which templates have taken. */
static char *spell_groups(const char *with) {
  GString *out = g_string_new(NULL);
  for (const char *at = with; *at; at++) {
    if (*at == '\\' && g_ascii_isdigit(at[1]))
      g_string_append_printf(out, "${%c}", *++at);
    else if (*at == '\\' && at[1])
      g_string_append_len(out, at++, 2);
    else
      g_string_append_len(out, *at == '$' ? "$$" : at, *at == '$' ? 2 : 1);
  }
  return g_string_free(out, FALSE);
}

char *rw_pattern_replace(const RwPattern *pattern, const char *text, const char *with, GError **error) {
  g_autofree char *replacement = pattern->is_regex ? spell_groups(with) : g_strdup(with);
  const guint32 options = PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_OVERFLOW_LENGTH |
                          (pattern->is_regex ? PCRE2_SUBSTITUTE_EXTENDED | PCRE2_SUBSTITUTE_UNSET_EMPTY
                                             : PCRE2_SUBSTITUTE_LITERAL);
  /* A result that does not fit gives the size that it needs. */
  for (PCRE2_SIZE size = strlen(text) + 1; size <= RW_MAX_MESSAGE_SIZE + 1;) {
    g_autofree char *result = g_malloc(size);
    const PCRE2_SIZE offered = size;
    const int status =
        pcre2_substitute(pattern->code, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0, options, NULL, NULL,
                         (PCRE2_SPTR)replacement, PCRE2_ZERO_TERMINATED, (PCRE2_UCHAR *)result, &size);
    if (status >= 0 && strlen(result) == size)
      return g_steal_pointer(&result);
    if (status != PCRE2_ERROR_NOMEMORY || size <= offered || size == PCRE2_UNSET) {
      fail(_("The text cannot be replaced: %s"), status < 0 ? status : PCRE2_ERROR_BADREPLACEMENT, error);
      return NULL;
    }
  }
  rw_fail(error, RW_ERROR_INVALID, _("The message would grow past the limit of %zu MB"),
          RW_MAX_MESSAGE_SIZE / RW_MEBIBYTE);
  return NULL;
}
