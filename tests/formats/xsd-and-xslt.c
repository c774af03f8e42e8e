#include "engine/formats/xml/schema.h"
#include "engine/formats/xml/stylesheet.h"
#include "tests/formats/documents.h"

#define XSD(body) "<xs:schema xmlns:xs='http://www.w3.org/2001/XMLSchema'>\n" body "</xs:schema>"
#define XSL(body)                                                                   \
  "<xsl:stylesheet version='1.0' xmlns:xsl='http://www.w3.org/1999/XSL/Transform' " \
  "xmlns:exsl='http://exslt.org/common' extension-element-prefixes='exsl'>\n" body  \
  "<xsl:output method='text'/>"                                                     \
  "</xsl:stylesheet>"
#define MAIN(body) "<xsl:template match='/' name='main'>" body "</xsl:template>"

#define LIST_SCHEMA                                                                                    \
  XSD("<xs:include schemaLocation='sub/types.xsd'/><xs:element name='a'><xs:complexType><xs:sequence>" \
      "<xs:element name='n' type='number' maxOccurs='9'/></xs:sequence></xs:complexType></xs:element>")
#define GREETING XSL("<xsl:import href='sub/main.xsl'/><xsl:param name='who'/>")

static GBytes *read_neighbour(const RwNeighbours *neighbours, const char *name) {
  static const char *const files[][2] = {
      {"sub/types.xsd", XSD("<xs:include schemaLocation='the%20number.xsd'/>")},
      {"sub/the number.xsd",
       XSD("<xs:simpleType name='number'><xs:restriction base='xs:int'/></xs:simpleType>")},
      {"entity.xsd", "<!DOCTYPE s [<!ENTITY e 'x'>]>" XSD("")},
      {"sub/main.xsl", XSL(MAIN("<xsl:value-of select='concat($who, /a)'/>"))},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(files); i++)
    if (g_str_equal(files[i][0], name))
      return g_bytes_new_static(files[i][1], strlen(files[i][1]));
  return NULL;
}

static const RwNeighbours neighbours = {read_neighbour};

static RwXmlSchema *schema_of(const char *text, guint *line, GError **error) {
  return rw_xml_schema_new(rw_message_get_bytes(xml(text)), "main.xsd", &neighbours, line, error);
}

static RwStylesheet *stylesheet_of(const char *text, guint *line, GError **error) {
  return rw_stylesheet_new(rw_message_get_bytes(xml(text)), "main.xsl", &neighbours, line, error);
}

static void test_mistakes_have_a_line(void) {
  g_autoptr(GError) error = NULL;
  guint line = 0;
  g_assert_null(schema_of(XSD("\n<xs:element name='a' type='nothing'/>"), &line, &error));
  rw_assert_invalid(&error, "nothing");
  g_assert_cmpuint(line, ==, 3);
  g_assert_null(stylesheet_of(XSL(MAIN("\n\n<xsl:value-of select='a['/>")), &line, &error));
  rw_assert_invalid(&error, "a[");
  g_assert_cmpuint(line, ==, 4);
}

static void test_only_neighbours_are_included(void) {
  g_autoptr(GError) error = NULL;
  guint line = 0;
  const char *on_disk = rw_test_write("real.xsd", XSD(""));
  g_assert_null(schema_of(rw_test_format(XSD("<xs:import namespace='urn:x' schemaLocation='%s'/>"), on_disk),
                          &line, &error));
  rw_assert_invalid(&error, "Only a file in the project");
  g_assert_null(schema_of(XSD("<xs:include schemaLocation='entity.xsd'/>"), &line, &error));
  rw_assert_invalid(&error, "Entity declarations");
  g_assert_null(stylesheet_of(
      rw_test_format(XSL("<xsl:include href='%s'/>"), rw_test_write("real.xsl", XSL(""))), &line, &error));
  rw_assert_invalid(&error, "Only a file in the project");
}

static void check_stopped(const char *text, const char *reason) {
  g_autoptr(GError) error = NULL;
  guint line = 0;
  g_autoptr(RwStylesheet) stylesheet = stylesheet_of(text, &line, &error);
  g_assert_no_error(error);
  g_assert_null(rw_stylesheet_transform(stylesheet, xml("<a/>"), &error));
  rw_assert_invalid(&error, reason);
}

static void test_a_transform_is_confined(void) {
  check_stopped(XSL(MAIN("<xsl:message terminate='yes'>No ward</xsl:message>")), "No ward");
  check_stopped(XSL(MAIN("<xsl:call-template name='main'/>")), "recursion");
  check_stopped(
      rw_test_format(XSL(MAIN("<xsl:copy-of select=\"document('%s')\"/>")), rw_test_write("x.xml", "<x/>")),
      "denied");
  check_stopped(rw_test_format(XSL(MAIN("<exsl:document href='%s'>x</exsl:document>")), rw_test_path("made")),
                "denied");
  g_assert_false(g_file_test(rw_test_path("made"), G_FILE_TEST_EXISTS));
}

typedef struct {
  RwXmlSchema *schema;
  RwStylesheet *stylesheet;
  RwMessage *message;
} Shared;

static gpointer use_shared(gpointer data) {
  const Shared *shared = data;
  for (int i = 0; i < 100; i++) {
    g_autoptr(GPtrArray) findings = g_ptr_array_new_with_free_func(g_free);
    g_assert_true(rw_xml_schema_validate(shared->schema, shared->message, findings, NULL));
    g_assert_cmpuint(findings->len, ==, 2);
    rw_assert_contains(findings->pdata[0], "Line 1: Element 'n': 'x'");
    rw_assert_contains(findings->pdata[1], "Line 2: Element 'n': 'y'");
    g_autoptr(GBytes) bytes = rw_stylesheet_transform(shared->stylesheet, shared->message, NULL);
    g_assert_true(rw_span_is(rw_span_of_bytes(bytes), "'\" or 1x\n1y"));
  }
  return NULL;
}

static void test_threads_share_what_is_compiled(void) {
  guint line = 0;
  g_autoptr(GError) error = NULL;
  g_autoptr(RwXmlSchema) schema = schema_of(LIST_SCHEMA, &line, &error);
  g_assert_no_error(error);
  g_autoptr(RwStylesheet) stylesheet = stylesheet_of(GREETING, &line, &error);
  g_assert_no_error(error);
  Shared shared = {
      schema, stylesheet,
      kept(rw_message_with_property(xml("<a><n>x</n>\n<n>1</n><n>y</n></a>"), "who", "'\" or 1"))};
  GThread *threads[3];
  for (gsize i = 0; i < G_N_ELEMENTS(threads); i++)
    threads[i] = g_thread_new("user", use_shared, &shared);
  for (gsize i = 0; i < G_N_ELEMENTS(threads); i++)
    g_thread_join(threads[i]);
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/formats/xsd-and-xslt/mistakes-have-a-line", test_mistakes_have_a_line);
  g_test_add_func("/formats/xsd-and-xslt/only-neighbours-are-included", test_only_neighbours_are_included);
  g_test_add_func("/formats/xsd-and-xslt/a-transform-is-confined", test_a_transform_is_confined);

  g_test_add_func("/formats/xsd-and-xslt/threads-share-what-is-compiled",
                  test_threads_share_what_is_compiled);
  return g_test_run();
}
