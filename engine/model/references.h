#pragma once

#include "engine/model/project.h"

/* What settings, conditions and scripts refer to by name. */

typedef enum {
  RW_USE_VARIABLE,
  RW_USE_PROPERTY_READ,
  RW_USE_PROPERTY_SET,
  RW_USE_LIBRARY,
  RW_USE_FIELD,
  RW_USE_BODY_IN_PROPERTY, /* the name is the property's */
  RW_USE_CREDENTIAL,       /* text is given to something with a name such as “password” */
} RwUseKind;

typedef struct {
  RwUseKind kind;
  char *name;       /* NULL where a script computes it */
  const char *file; /* these two are borrowed from the project */
  const char *setting;
  guint line;
  gboolean unasked; /* a property that the type of component always sets */
} RwUse;

/* A new array of RwUse that owns their names. */
GArray *rw_uses_new(void);

/* Each adds to @uses, in the order in which they happen. A component's include those of its script and of
 * the libraries which that requires. */
void rw_component_list_uses(const RwProject *project, const RwRoute *route, const RwComponent *component,
                            GArray *uses);
void rw_connector_list_uses(const RwRoute *route, const RwConnector *connector, GArray *uses);
/* Goes by tokens, so that comments and other strings do not count. */
void rw_script_list_uses(const RwFile *script, GArray *uses);

gboolean rw_name_suggests_credential(const char *name);

/* A new array of the names in each `$(Name)` of a setting. */
GPtrArray *rw_text_list_variables(const char *text);
