#pragma once

#include "ui/document/document.h"

/* What the user can do about a problem. A title is translated, and NULL where that cannot be done. */

const char *rw_document_get_fix_title(RwDocument *document, const RwProblem *problem);
const char *rw_document_get_silence_title(RwDocument *document, const RwProblem *problem);

void rw_document_fix(RwDocument *document, const RwProblem *problem);
void rw_document_silence(RwDocument *document, const RwProblem *problem);

/* Why the rule matters, and its id. Newly allocated. */
char *rw_problem_explain(const RwProblem *problem);
