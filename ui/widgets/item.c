#include "ui/widgets/item.h"

#include "ui/document/signals.h"

#define INDENT 16

static const struct {
  const char *property; /* NULL for what is not shown */
  glong offset;
} texts[] = {
    {"icon", offsetof(RwRow, icon)},        {"title", offsetof(RwRow, title)},
    {"detail", offsetof(RwRow, detail)},    {"where", offsetof(RwRow, where)},
    {"aside", offsetof(RwRow, aside)},      {"tooltip", offsetof(RwRow, tooltip)},
    {"option", offsetof(RwRow, option)},    {"tone", offsetof(RwRow, tone)},
    {NULL, offsetof(RwRow, place.file)},    {NULL, offsetof(RwRow, place.subject)},
    {NULL, offsetof(RwRow, place.setting)},
};

enum {
  PROP_TONE = 8,
  PROP_INDENT,
};

struct _RwItem {
  GObject parent;
  RwRow row;
};

G_DEFINE_FINAL_TYPE(RwItem, rw_item, G_TYPE_OBJECT)

static char **text_of(const RwRow *row, guint i) {
  return G_STRUCT_MEMBER_P(row, texts[i].offset);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec) {
  const RwRow *row = &RW_ITEM(object)->row;
  if (id == PROP_INDENT)
    g_value_set_int(value, row->depth * INDENT);
  else if (id == PROP_TONE)
    g_value_set_boxed(value, (const char *const[]){row->tone, NULL});
  else
    g_value_set_string(value, *text_of(row, id - 1));
}

static void finalize(GObject *object) {
  for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
    g_free(*text_of(&RW_ITEM(object)->row, i));
  G_OBJECT_CLASS(rw_item_parent_class)->finalize(object);
}

static void rw_item_class_init(RwItemClass *class) {
  GObjectClass *object_class = G_OBJECT_CLASS(class);
  object_class->get_property = get_property;
  object_class->finalize = finalize;
  for (guint id = 1; id < PROP_TONE; id++)
    g_object_class_install_property(
        object_class, id, g_param_spec_string(texts[id - 1].property, NULL, NULL, NULL, G_PARAM_READABLE));
  g_object_class_install_property(object_class, PROP_TONE,
                                  g_param_spec_boxed("tone", NULL, NULL, G_TYPE_STRV, G_PARAM_READABLE));
  g_object_class_install_property(object_class, PROP_INDENT,
                                  g_param_spec_int("indent", NULL, NULL, 0, G_MAXINT, 0, G_PARAM_READABLE));
}

static void rw_item_init(RwItem *self) {
}

static void rewrite(RwItem *self, const RwRow *row) {
  for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
    if (rw_set_text(text_of(&self->row, i), *text_of(row, i)) && texts[i].property)
      g_object_notify(G_OBJECT(self), texts[i].property);
  self->row.place.line = row->place.line;
  self->row.number = row->number;
  if (self->row.depth != row->depth) {
    self->row.depth = row->depth;
    g_object_notify(G_OBJECT(self), "indent");
  }
}

RwItem *rw_item_new(const RwRow *row) {
  RwItem *self = g_object_new(RW_TYPE_ITEM, NULL);
  rewrite(self, row);
  return self;
}

const RwRow *rw_item_get_row(RwItem *self) {
  return &self->row;
}

const RwRow *rw_rows_get(GListModel *model, guint position) {
  g_autoptr(RwItem) item = g_list_model_get_item(model, position);
  return item ? &item->row : NULL;
}

void rw_rows_write(RwRowWriter *writer, RwRow row) {
  g_autoptr(RwItem) item = g_list_model_get_item(G_LIST_MODEL(writer->store), writer->count);
  if (item) {
    rewrite(item, &row);
  } else {
    if (!writer->added)
      writer->added = g_ptr_array_new_with_free_func(g_object_unref);
    g_ptr_array_add(writer->added, rw_item_new(&row));
  }
  writer->count++;
}

void rw_rows_finish(RwRowWriter *writer) {
  const guint had = g_list_model_get_n_items(G_LIST_MODEL(writer->store));
  if (writer->added)
    g_list_store_splice(writer->store, had, 0, writer->added->pdata, writer->added->len);
  else if (writer->count < had)
    g_list_store_splice(writer->store, writer->count, had - writer->count, NULL, 0);
  g_clear_pointer(&writer->added, g_ptr_array_unref);
}
