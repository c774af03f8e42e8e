#pragma once

/* A project under the real `routewright-cli run`, with a store, a log and two loopback ports of its own:
 * $(ListenPort) for the engine, and $(LabPort) for the test's receiver. What these return lasts until the
 * test ends, when an engine that still runs is stopped and must exit with 0. */

#include "tests/support/process.h"
#include "tests/support/support.h"
#include "tests/support/wire.h"

/* Pieces of a route, and the whole of the simplest. */
#define SERVER(settings) "<input id='in' type='mllp-server' port='$(ListenPort)' " settings "/>"
#define TO_LAB(settings) \
  "<output id='lab' type='mllp-client' port='$(LabPort)' " settings "/><connector from='in' to='lab'/>"
#define PASS_THROUGH SERVER("") TO_LAB("")

typedef struct {
  const char *project;
  const char *store;
  const char *log;
  guint16 port;
  guint16 lab_port;
  int lab; /* refuses connections until rw_site_open_lab() */
  GSubprocess *engine;

  /* For the next start. */
  gsize file_size_limit;
  const char *option; /* nullable */
} RwSite;

/* A project whose route, `main`, holds @body; with NULL, the relay example. It is not started. */
RwSite *rw_site_new(const char *body);
void rw_site_write_route(const char *body);

RwSite *rw_site_start(RwSite *site);
void rw_site_stop(RwSite *site);
void rw_site_kill(RwSite *site);

/* A new connection to the engine. */
RwWire *rw_site_connect(const RwSite *site);
/* Sends @message on a connection of its own, and returns the code of the answer. */
const char *rw_site_submit(const RwSite *site, const char *message);
/* A message whose MSH-10 is M@number, with @padding bytes in a note. */
const char *rw_site_message(guint number, gsize padding);

void rw_site_open_lab(const RwSite *site);
/* Opens the lab if need be, and waits for the engine's next connection to it. A new wire. */
RwWire *rw_site_accept(const RwSite *site);

/* The next frame, which must come. */
const char *rw_site_receive(RwWire *wire);
/* The next frame must be a message with that MSH-10. Answers it with @code, unless that is NULL. */
const char *rw_site_expect(RwWire *lab, const char *id, const char *code);
/* The next frames must be rw_site_message() from @first to @last. Accepts each. */
void rw_site_expect_run(RwWire *lab, guint first, guint last);
/* The next frame must answer the message @id. Returns its code. */
const char *rw_site_expect_answer(RwWire *sender, const char *id);

/* What `queue list --json` prints. */
const char *rw_site_list_errors(const RwSite *site);
/* Stops the engine, and returns the ledger that it logs. */
const char *rw_site_finish(RwSite *site);
