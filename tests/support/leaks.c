/* Tells LeakSanitizer about the libraries' own leaks. GLib has no frame pointers, so matching its functions
 * takes the slow unwinder. Short stacks keep that affordable, and keep a leak of ours from being excused
 * because JavaScriptCore is among its callers. */

#ifdef __SANITIZE_ADDRESS__

const char *__lsan_default_options(void);

const char *__lsan_default_options(void) {
  return "suppressions='" RW_SOURCE_DIR "/tests/support/leaks.supp':print_suppressions=0:"
         "fast_unwind_on_malloc=0:malloc_context_size=8";
}

#endif
