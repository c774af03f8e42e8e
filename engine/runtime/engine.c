#include "engine/runtime/engine.h"

G_DEFINE_INTERFACE(RwEngine, rw_engine, G_TYPE_OBJECT)

static void rw_engine_default_init(RwEngineInterface *interface) {
}
