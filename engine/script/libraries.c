#include "engine/script/libraries.h"

#include "engine/model/references.h"
#include "engine/script/private.h"

#include <glib/gi18n.h>

typedef struct {
  RwProgram program;
  GArray *requirements; /* RwUse */
  GHashTable *checked;  /* the lockers in which those have been looked for */
} Library;

struct RwLibraries {
  const RwProject *project;
  GHashTable *by_file; /* RwFile → Library, without those that have errors */
};

static void library_free(Library *library) {
  rw_program_clear(&library->program);
  g_array_unref(library->requirements);
  g_hash_table_unref(library->checked);
  g_free(library);
}

/* A new array of the RwUse that name a library by a literal. */
static GArray *list_requirements(const RwFile *file) {
  GArray *uses = rw_uses_new();
  const RwSpan source = rw_span_of_bytes(file->bytes);
  if (source.size > 0 && memmem(source.data, source.size, "require", strlen("require")))
    rw_script_list_uses(file, uses);
  for (guint i = uses->len; i-- > 0;)
    if (g_array_index(uses, RwUse, i).kind != RW_USE_LIBRARY || !g_array_index(uses, RwUse, i).name)
      g_array_remove_index(uses, i);
  return uses;
}

static void add_library(RwLibraries *libraries, const RwFile *file, GPtrArray *problems) {
  Library *library = g_new(Library, 1);
  *library = (Library){.requirements = list_requirements(file),
                       .checked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  g_autoptr(GError) error = NULL;
  if (rw_program_init(&library->program, RW_PROGRAM_LIBRARY, file->path, file->bytes, &error)) {
    g_hash_table_insert(libraries->by_file, (RwFile *)file, library);
    return;
  }
  const RwPlace place = {.file = file->path, .line = error->domain == RW_LINE_ERROR ? (guint)error->code : 1};
  rw_problems_add_error(problems, "bad-script", place, "%s", error->message);
  library_free(library);
}

RwLibraries *rw_libraries_new(const RwProject *project, GPtrArray *problems) {
  RwLibraries *libraries = g_new(RwLibraries, 1);
  *libraries = (RwLibraries){project, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)library_free)};
  const GPtrArray *files = rw_project_get_files(project);
  for (guint i = 0; i < files->len; i++) {
    const RwFile *file = files->pdata[i];
    if (file->kind == RW_FILE_SCRIPT && file->problems->len == 0 && rw_path_is_library(file->path))
      add_library(libraries, file, problems);
  }
  return libraries;
}

void rw_libraries_free(RwLibraries *libraries) {
  g_hash_table_unref(libraries->by_file);
  g_free(libraries);
}

static const RwFile *find_file(const RwLibraries *libraries, const char *script, const char *name,
                               GError **error) {
  const RwFile *file = libraries ? rw_project_find_library(libraries->project, script, name) : NULL;
  if (!file)
    rw_fail(error, RW_ERROR_INVALID,
            _("There is no library “%s” in the locker’s or the project’s “%s” folder"), name,
            RW_LIBRARY_FOLDER);
  return file;
}

const RwProgram *rw_libraries_find(const RwLibraries *libraries, const char *script, const char *name,
                                   GError **error) {
  const RwFile *file = find_file(libraries, script, name, error);
  const Library *library = file ? g_hash_table_lookup(libraries->by_file, file) : NULL;
  if (file && !library)
    rw_fail(error, RW_ERROR_INVALID, _("%s cannot be read"), file->path);
  return library ? &library->program : NULL;
}

static void check_requirements(RwLibraries *libraries, const GArray *requirements, const char *script,
                               const char *component_id, GPtrArray *problems) {
  for (guint i = 0; i < requirements->len; i++) {
    const RwUse *use = &g_array_index(requirements, RwUse, i);
    g_autoptr(GError) error = NULL;
    const Library *library =
        g_hash_table_lookup(libraries->by_file, find_file(libraries, script, use->name, &error));
    if (error)
      rw_problems_add_error(problems, "unknown-reference",
                            (RwPlace){use->file, use->line, component_id, "script"}, "%s", error->message);
    else if (library && g_hash_table_add(library->checked, rw_path_get_locker(script)))
      check_requirements(libraries, library->requirements, script, component_id, problems);
  }
}

void rw_libraries_check_script(RwLibraries *libraries, const char *script, const char *component_id,
                               GPtrArray *problems) {
  g_autoptr(GArray) requirements = list_requirements(rw_project_find_file(libraries->project, script));
  check_requirements(libraries, requirements, script, component_id, problems);
}
