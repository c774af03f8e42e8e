#pragma once

#include "engine/script/script.h"

#include <JavaScriptCore/JavaScript.h>

/* The engine wraps a script in a function, whose head takes up these lines. */
#define RW_SCRIPT_HEAD_LINES 2

typedef enum {
  RW_HALT_NONE,
  RW_HALT_TIME,
  RW_HALT_MEMORY,
  RW_HALT_ASYNC,
} RwHalt;

/* One run of a script, as the host functions see it. */
typedef struct {
  RwVisit *visit;
  const RwScope *scope;
  GArray *messages; /* RwEmitted, by handle; 0 is the input */
  char *failure;    /* the exception that ended the run */
  gboolean returned;
  gboolean used_after_return;
} RwCall;

/* A virtual machine, which one thread at a time may use. */
typedef struct RwVm RwVm;

/* vm.c */
/* An idle one from the process's pool, or a new one. */
RwVm *rw_vm_acquire(GError **error);
void rw_vm_release(RwVm *vm);
/* Borrowed from @vm, which caches it under @digest. */
JSObjectRef rw_vm_compile(RwVm *vm, const char *digest, const char *path, GBytes *source, GError **error);
RwHalt rw_vm_run(RwVm *vm, JSObjectRef function, RwCall *call);
/* The run under way on this thread, or NULL. */
RwCall *rw_vm_get_call(void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RwVm, rw_vm_release)

/* host.c: the functions that prelude.js builds the API on. */
JSObjectRef rw_host_object_new(JSContextRef context);

/* value.c */
/* @text is valid UTF-8; NULL gives null. */
JSValueRef rw_js_from_text(JSContextRef context, const char *text);
/* Newly allocated; NULL if the string has a NUL or half a surrogate pair. */
char *rw_js_to_text(JSContextRef context, JSValueRef value);
JSValueRef rw_js_get(JSContextRef context, JSObjectRef object, const char *name);
void rw_js_set(JSContextRef context, JSObjectRef object, const char *name, JSValueRef value);
