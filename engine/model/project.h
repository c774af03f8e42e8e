#pragma once

#include "engine/model/manifest.h"

/* One state of a project: the bytes of its files, and what they say. Immutable and reference-counted, so it
 * can be handed to another thread, and undo is going back to an earlier one. States share unchanged files.
 * Everything that the getters return is borrowed from the project. */
typedef struct RwProject RwProject;

#define RW_FOLDER_MARKER ".folder"
#define RW_LIBRARY_FOLDER "lib"
#define RW_SAMPLES_FOLDER "samples"
#define RW_MAX_FOLDER_DEPTH 32

typedef enum {
  RW_FILE_OTHER, /* not held in a project */
  RW_FILE_MANIFEST,
  RW_FILE_ROUTE,
  RW_FILE_POINT,
  RW_FILE_SCRIPT,
  RW_FILE_FOLDER, /* keeps a folder that would otherwise be empty, which git cannot hold */
} RwFileKind;

typedef struct {
  char *path; /* relative to the project's folder */
  RwFileKind kind;
  GBytes *bytes;        /* NULL if the file could not be read */
  RwRoute *route;       /* NULL unless it is a route or a shared point that could be parsed */
  RwManifest *manifest; /* NULL unless it is project.xml */
  GPtrArray *problems;  /* RwProblem */
} RwFile;

RwFileKind rw_file_kind_of(const char *path);
/* The name of the root element; NULL for a kind that is not XML. */
const char *rw_file_kind_get_root(RwFileKind kind);

/* The folder that holds @path, which is "" at the top. Newly allocated. */
char *rw_path_get_folder(const char *path);
/* Its top-level folder, which is "" for a file at the top. Newly allocated. */
char *rw_path_get_locker(const char *path);
/* Whether @path is @folder or lies anywhere below it. */
gboolean rw_path_is_within(const char *path, const char *folder);
/* Whether it is a script in a lib folder at the top or in a locker. */
gboolean rw_path_is_library(const char *path);
/* Whether a file saved at @path would lie within the project, and be found when it is next loaded. */
gboolean rw_path_is_loadable(const char *path);

/* Parses @bytes, and adds its own reference to them. */
RwFile *rw_file_new(const char *path, GBytes *bytes);
RwFile *rw_file_new_unreadable(const char *path, const char *cause);
RwFile *rw_file_ref(RwFile *file);
void rw_file_unref(RwFile *file);

/* Whether it could not be read or parsed at all. @file may be NULL. */
gboolean rw_file_is_broken(const RwFile *file);

/* Whether two files, each of which may be NULL, hold the same. */
gboolean rw_file_equal(const RwFile *a, const RwFile *b);

/* A new table of path → RwFile that owns its files, and borrows each key from its file. */
GHashTable *rw_file_table_new(void);
/* Takes the reference to @file. */
void rw_file_table_put(GHashTable *files, RwFile *file);

/* Takes @files, which must hold project.xml. */
RwProject *rw_project_new(const char *folder, GHashTable *files);
RwProject *rw_project_ref(RwProject *project);
void rw_project_unref(RwProject *project);

/* Absolute. */
const char *rw_project_get_folder(const RwProject *project);
const char *rw_project_get_name(const RwProject *project);
const RwManifest *rw_project_get_manifest(const RwProject *project);

/* RwFile and RwRoute, each in the order of their paths. */
const GPtrArray *rw_project_get_files(const RwProject *project);
const GPtrArray *rw_project_get_routes(const RwProject *project);
const GPtrArray *rw_project_get_points(const RwProject *project);

/* These take NULL, and give NULL for what is not there. A route may also be a shared point. */
const RwFile *rw_project_find_file(const RwProject *project, const char *path);
const RwRoute *rw_project_find_route(const RwProject *project, const char *path);
const RwRoute *rw_project_find_route_by_id(const RwProject *project, const char *id);

/* The shared point or the route that a component names, if it is of the right sort. */
const RwRoute *rw_project_find_target(const RwProject *project, const RwComponent *component);
/* The library that a script at @script gets for @name: its locker's, else the project's. */
const RwFile *rw_project_find_library(const RwProject *project, const char *script, const char *name);

/* The first component that names @script; all NULL if none does. */
RwPlace rw_project_find_script_user(const RwProject *project, const char *script);
/* A new set of the paths that some component names as its script. */
GHashTable *rw_project_list_used_scripts(const RwProject *project);

/* A new file table with the project's files. */
GHashTable *rw_project_copy_files(const RwProject *project);

/* A new array of the paths, borrowed from the two, whose files differ or are in only one. */
GPtrArray *rw_project_list_changes(const RwProject *before, const RwProject *after);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RwProject, rw_project_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RwFile, rw_file_unref)
