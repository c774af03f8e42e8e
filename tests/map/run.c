/* Maps within routes: what they make, and how they fail. */

#include "tests/support/orders.h"
#include "tests/support/rig.h"

#define MSH H("M1") "\r"
#define PATIENT MSH "PID|1||17^^^A~18^^^B||O\\T\\Neil^Ann||19610418|F||\"\"\r"
#define RESULT MSH "OBR|1|A\rOBX|1|NM|NA||+0140.0\rNTE|1||low\rOBX|2|ST|LOOK||pink\rOBR|2|B\rOBX|1|NM|K||4\r"

static RwOffline *rig;

static const char *write_map(const char *from, const char *to, const char *rules) {
  rw_test_write("project/m.map.xml", rw_test_format("<map from='%s' to='%s'>\n%s</map>", from, to, rules));
  return "<input id='in' type='directory' folder='in'/><output id='out' type='directory' folder='out'/>"
         "<filter id='f' type='map' map='m.map.xml'/>" LINK("in", "f") LINK("f", "out");
}

/* JSON comes back without its layout, and with ' for ". A failure gives its cause. */
static const char *map(const char *from, const char *to, const char *rules, const char *text) {
  rig = rw_rig_new(rw_test_format("format='%s'", from), write_map(from, to, rules));
  rw_rig_send(rig, text);
  if (rw_rig_figures(rig, "f")->errors > 0)
    return rw_rig_only_error(rig)->cause;
  const char *made = rw_test_text(rw_rig_last_accepted(rig, "out"));
  if (!g_str_has_prefix(to, "json"))
    return made;
  g_autoptr(GRegex) layout = g_regex_new("\\n *|(?<=\":) ", G_REGEX_RAW, 0, NULL);
  return rw_test_keep(g_strdelimit(g_regex_replace_literal(layout, made, -1, 0, "", 0, NULL), "\"", '\''));
}

#define assert_map(from, to, rules, text, expected) g_assert_cmpstr(map(from, to, rules, text), ==, expected)
#define COPY(format) format "' start='source"

static void test_links(void) {
  assert_map(
      "hl7", "json",
      "<link from='PID-5.1' to='/name/family'/><link from='PID-3[2].1' to='/ids/0'/>"
      "<link value='${PID-5.2} (${PID-8})' to='/label'/><link from='PID-6' to='/empty'/>"
      "<link from='PID-10' to='/null'/><link from='PID-30' to='/absent'/>"
      "<link value='Y' to='/woman' as='boolean' when=\"PID-8 = 'F'\"/><link value='Y' to='/man' when=\"PID-8 = 'M'\"/>",
      PATIENT, "{'name':{'family':'O&Neil'},'ids':['18'],'label':'Ann (F)','woman':true}");
}

static void test_nested_loops(void) {
  assert_map(
      "hl7", "json",
      "<each from='OBR[*]' to='/orders/*'><link from='OBR[*]-2' to='/orders/*/id'/>"
      "<each from='OBR[*]/OBX[*]' to='/orders/*/x/*' when=\"OBR[*]/OBX[*]-2 = 'NM'\">"
      "<link from='OBR[*]/OBX[*]-5' to='/orders/*/x/*/v' as='number'/><link from='OBR[*]/OBX[*]/NTE-3' to='/orders/*/x/*/note'/></each>"
      "<link value='${@index}' to='/orders/*/n'/></each>",
      RESULT,
      "{'orders':[{'id':'A','x':[{'v':140.0,'note':'low'}],'n':'1'},{'id':'B','x':[{'v':4}],'n':'2'}]}");
  g_assert_null(rw_message_get_property(rw_rig_last_accepted(rig, "out"), "index"));
}

static void test_modes(void) {
  const char *const cases[][2] = {{"append", "[{'k':1},{'k':2},{'k':3},{'v':'x'},{'v':'y'}]"},
                                  {"merge", "[{'k':1,'v':'x'},{'k':2,'v':'y'},{'k':3}]"},
                                  {"overwrite", "[{'v':'x'},{'v':'y'}]"}};
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    const char *second = rw_test_format(
        "<each from='/b/*' to='/a/*' mode='%s'><link from='/b/*' to='/a/*/v'/></each>", cases[i][0]);
    const char *text = "{\"a\":[{\"k\":1},{\"k\":2},{\"k\":3}],\"b\":[\"x\",\"y\"]}";
    const char *expected = rw_test_format("{'a':%s}", cases[i][1]);
    assert_map(
        "json", "json",
        rw_test_format("<each from='/a/*' to='/a/*'><link from='/a/*/k' to='/a/*/k'/></each>%s", second),
        text, expected);
    assert_map("json", COPY("json"), rw_test_format("%s<drop to='/b'/>", second), text, expected);
  }
}

static void test_copy(void) {
  assert_map(
      "hl7", COPY("hl7"),
      "<link from='PID-5' to='PID-9'/><link from='PID-6' to='PID-8'/><drop to='PID-3[1]'/><drop to='NTE[*]'/>",
      PATIENT "NTE|1\rZZZ|a ~|\rNTE|2\r",
      MSH "PID|1||18^^^B||O\\T\\Neil^Ann||19610418||O\\T\\Neil^Ann|\"\"\rZZZ|a ~|\r");
}

/* A value never becomes notation in the target. */
static void test_formats(void) {
  const char *json = "{\"a\": \"x^y|<z>,\\\"\", \"n\": null, \"d\": 1.50}";
  assert_map("json", "hl7",
             "<link from='/a' to='PID-5.1'/><link from='/n' to='PID-6'/><link from='/d' to='PID-7'/>", json,
             "MSH|^~\\&\rPID|||||x\\S\\y\\F\\<z>,\"||1.50\r");
  rw_assert_contains(map("json", "xml", "<link from='/d' to='/p/a/@d'/><link from='/a' to='/p/a'/>", json),
                     "<a d=\"1.50\">x^y|&lt;z&gt;,\"</a>");
  assert_map("json", "csv", "<link from='/n' to='none'/><link from='/a' to='text'/>", json,
             "none,text\r\n,\"x^y|<z>,\"\"\"\r\n");
  assert_map("json", "json",
             "<link from='/d' to='/d'/><link from='/n' to='/n'/><link from='/d' to='/t' as='text'/>", json,
             "{'d':1.50,'n':null,'t':'1.50'}");
  assert_map("json", "json", "<link from='/o' to='/p'/><link from='/o/n' to='/p/l/1'/>",
             "{\"o\":{\"l\":[{}],\"e\":[],\"n\":1.50,\"\":null}}",
             "{'p':{'l':[{},1.50],'e':[],'n':1.50,'':null}}");
  assert_map("xml", "json", "<each from='/a/b[*]' to='/*'><link from='/a/b[*]/@id' to='/*'/></each>",
             "<a><b id='1'/><b id='2'/></a>", "['1','2']");
  assert_map("edifact", "json", "<link from='NAD-2.1' to='/party'/>",
             "UNH+1+ORDERS:D:96A:UN'NAD+BY+A?+B:9'UNT+3+1'", "{'party':'A+B'}");
}

static void test_elements_take_the_name_of_their_target(void) {
  const char *text = "<a xmlns:p='urn:p'><n use='L'><p:f>Doe</p:f></n><n><g/></n></a>";
  const char *made = map(
      "xml", "xml",
      "<each from='/a/n[*]' to='/b/m[*]'><link value='${@index}' to='/b/m[*]/@id'/><link from='/a/n[*]' to='/b/m[*]'/></each>",
      text);
  rw_assert_contains(made, "<m id=\"1\" xmlns:p=\"urn:p\" use=\"L\">\n    <p:f>Doe</p:f>\n  </m>");
  rw_assert_contains(made, "<m id=\"2\">\n    <g/>\n  </m>");
  rw_assert_contains(map("xml", "xml", "<link from='/a/n[2]' to='/b'/>", text), "\n<b>\n  <g/>\n</b>");
  rw_assert_contains(map("xml", "xml", "<link from='/a/n[2]' to='/b/@c'/>", text), "has elements within it");
  rw_assert_contains(
      map("xml", "xml",
          "<link value='g' to='/b/w/@u'/><link from='/w' to='/b/w'/><link from='/w' to='/b/t' as='text'/><link from='/w' to='/b/@v'/>",
          "<w u='kg'>5</w>"),
      "<b v=\"5\">\n  <w u=\"kg\">5</w>\n  <t>5</t>\n</b>");
  assert_map("xml", COPY("xml"), "<link from='/a/n' to='/a/m'/>", "<a><n><g/></n><m k='1'>x</m></a>",
             "<a><n><g/></n><m><g/></m></a>");
}

#define ORDER_JSON "{\"name\": \"O'Neil, A\", \"items\": [5, 7]}"

static void test_edi(void) {
  const char *x12 = map(
      "json", "x12",
      "<link value='850' to='ST-1'/><link value='0001' to='ST-2'/><link from='/name' to='N1-2'/>"
      "<each from='/items/*' to='PO1[*]'><link from='/items/*' to='PO1[*]-2'/><link value='${@index}' to='PO1[*]/REF-2'/></each>"
      "<link value='000000009' to='ISA-13'/><link value='3' to='GS-6'/>",
      ORDER_JSON);
  g_assert_true(g_str_has_prefix(x12, "ISA*00*"));
  rw_assert_contains(
      x12,
      "~\nGS******3~\nST*850*0001~\nN1**O'Neil, A~\nPO1**5~\nREF**1~\nPO1**7~\nREF**2~\nSE*7*0001~\nGE*1*3~\nIEA*1*000000009~\n");
  assert_map(
      "x12", "json",
      "<each from='PO1[*]' to='/*'><link from='PO1[*]-2' to='/*/q' as='number'/><link from='PO1[*]/REF-2' to='/*/n'/></each>",
      x12, "[{'q':5,'n':'1'},{'q':7,'n':'2'}]");
  assert_map(
      "json", "edifact",
      "<link value='1' to='UNH-1'/><link from='/name' to='NAD-4.1'/>"
      "<each from='/items/*' to='LIN[*]'><link value='${@index}' to='LIN[*]-1'/><link from='/items/*' to='LIN[*]/QTY-1.2'/></each>",
      ORDER_JSON, "UNH+1'\nNAD++++O?'Neil, A'\nLIN+1'\nQTY+:5'\nLIN+2'\nQTY+:7'\nUNT+7+1'\n");
}

static void test_parts_take_the_delimiters_of_the_target(void) {
  const char *rules =
      "<link value='837' to='ST-1'/><link value='1' to='ST-2'/><link from='SV1-1' to='SV1-1'/><link from='REF' to='REF'/>";
  const char *x12 =
      "ISA|00||00||ZZ|A|ZZ|B|240101|1200|^|00501|000000001|0|P|>~GS|HC|A|B|20240101|1200|7~ST|837|1~SV1|%s~REF|A|B>C~SE|4|1~GE|1|7~IEA|1|000000001~";
  assert_map("x12", "x12", rules, rw_test_format(x12, "HC>99213"),
             "ST*837*1~\nSV1*HC:99213~\nREF*A*B:C~\nSE*4*1~\n");
  rw_assert_contains(map("x12", "x12", rules, rw_test_format(x12, "HC>9:1")), "SV1-1 has the delimiter “:”");
  assert_map("edifact", "edifact", "<link value='1' to='UNH-1'/><link from='NAD-2' to='NAD-1'/>",
             "UNA>|.! ~UNH|1~NAD|BY|A+B!>>9~UNT|3|1~", "UNH+1'\nNAD+A?+B>:9'\nUNT+3+1'\n");
  assert_map("hl7", "hl7", "<link from='PID-1' to='PID-2'/>", "MSH|$~!&|\rPID|a^b$c!S!d!.br!\r",
             "MSH|^~\\&\rPID||a\\S\\b^c$d\\.br\\\r");
}

static void test_flat_files(void) {
  rw_test_write("project/formats/orders.format.xml", RW_TEST_ORDERS_FORMAT);
  const char *expected = "O,\"O'Neil, A\",\nI,5\nI,7\n";
  assert_map(
      "json", "orders",
      "<each from='/items/*' to='Order/Item[*]'><link from='/items/*' to='Order/Item[*]/Amount'/></each>"
      "<link from='/name' to='Order/Name.Family'/>",
      ORDER_JSON, expected);
  assert_map(
      "json", "orders",
      "<link from='/name' to='Name.Family'/><each from='/items/*' to='Item[*]'><link from='/items/*' to='Item[*]/Amount'/></each>",
      ORDER_JSON, expected);
  assert_map(
      "orders", "json",
      "<link from='Name.Given' to='/n'/><each from='Item[*]' to='/i/*'><link from='Item[*]/Amount' to='/i/*' as='number'/></each>",
      "O,Doe^Ann,\nI,5\nI,7\n", "{'n':'Ann','i':[5,7]}");
}

static void test_long_lists(void) {
  g_autoptr(GString) hl7 = g_string_new("MSH|^~\\&\rOBR|1\r");
  for (guint i = 1; i <= 10000; i++)
    g_string_append_printf(hl7, "OBX|||||%u\rNTE|||n%u\r", i, i);
  map("hl7", "json",
      "<each from='OBX[*]' to='/*'><link from='OBX[*]-5' to='/*/v' as='number'/><link from='OBX[*]/NTE-3' to='/*/n'/></each>",
      hl7->str);
  assert_map(
      "json", "hl7",
      "<link value='1' to='OBR-1'/><each from='/*' to='OBX[*]'><link from='/*/v' to='OBX[*]-5'/><link from='/*/n' to='OBX[*]/NTE-3'/></each>",
      rw_test_text(rw_rig_last_accepted(rig, "out")), hl7->str);
}

static void test_transformers(void) {
  rw_test_write("project/tables/codes.csv", "code,site,name\nF,SF,female\nF,XX,other\n");
  rw_test_write("project/lib/words.js", "exports.twice = value => value + value;");
  const char *const cases[][3] = {
      {" é b ", "<trim/><upper/>", "É B"},
      {"ÉB", "<lower/><surround before='(' after=')'/>", "(éb)"},
      {"abcdef", "<substring start='2' length='3'/>", "bcd"},
      {"a-b-c", "<split at='-' piece='2'/><pad width='3'/>", "00b"},
      {"a.b", "<replace search='.' with='-'/>", "a-b"},
      {"ab12", "<replace search='([a-z]+)(\\d+)' with='\\2\\1' regex='true'/>", "12ab"},
      {"", "<upper/><default value='none'/>", "none"},
      {"20240229103000.25+0100", "<date/>", "2024-02-29T10:30:00.25+01:00"},
      {"202402", "<date/>", "2024-02"},
      {"29/02/2024", "<date from='dd/MM/yyyy' to='hl7'/>", "20240229"},
      {"98.6", "<number multiply='10' add='-6' decimals='1'/>", "980.0"},
      {"F", "<lookup table='codes' key='code, site' with='SF'/>", "female"},
      {"Q", "<lookup table='codes' key='code, site' with='SF' on-miss='default' default='?'/>", "?"},
      {"ab", "<function library='words' name='twice'/><upper/>", "ABAB"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_map("json", "json", rw_test_format("<link from='/a' to='/b'>%s</link>", cases[i][1]),
               rw_test_format("{\"a\": \"%s\"}", cases[i][0]), rw_test_format("{'b':'%s'}", cases[i][2]));
}

static void test_submap(void) {
  rw_test_write("project/id.map.xml",
                "<map to='json' from-root='PID-3' to-root='/id'><link from='PID-3.1' to='/id/value'/>"
                "<link from='PID-3.4' to='/id/by' when=\"PID-3.4 = 'B'\"/></map>");
  assert_map("hl7", "json",
             "<each from='PID-3[*]' to='/*'><call map='id.map.xml' from='PID-3[*]' to='/*'/></each>", PATIENT,
             "[{'value':'17'},{'value':'18','by':'B'}]");
}

static void test_failures(void) {
  rw_assert_contains(map("hl7", "json",
                         "<each from='OBX[*]' to='/*'>\n<link from='OBX[*]-5' to='/*/v' as='number'/></each>",
                         RESULT),
                     "m.map.xml:3: /1/v: “pink” is not a number");
  rw_assert_contains(map("csv", "json", "<link from='born' to='/b'><date/></link>", "id,born\n1,20230229\n"),
                     "m.map.xml:2: /b: “20230229”");
}

static void test_parts_between_schemas(void) {
  const char *const schemas[][2] = {{"a", "^"}, {"b", ":"}};
  for (gsize i = 0; i < G_N_ELEMENTS(schemas); i++)
    rw_test_write(
        rw_test_format("project/formats/%s.format.xml", schemas[i][0]),
        rw_test_format("<format base='flat' separator=','><record name='R'><field name='N' separator='%s'>"
                       "<field name='F'/><field name='G'/></field></record></format>",
                       schemas[i][1]));
  rw_assert_contains(map("a", "b", "<link from='R/N' to='R/N'/>", "x^y\n"), "Link them one by one");
  assert_map("a", "b", "<link from='R/N.F' to='R/N.F'/><link from='R/N.G' to='R/N.G'/>", "x^y\n", "x:y\n");
}

static void test_mistakes(void) {
  const char *const rules[] = {"<link from='OBX[*]-5' to='/a'/>",
                               "<link from='PID-' to='/a'/>",
                               "<link from='PID-3'/>",
                               "<link form='PID-3' to='/a'/>",
                               "<each from='PID-3.1'/>",
                               "<link to='/a'><shout/></link>",
                               "<link to='/a'><lookup table='none'/></link>",
                               "<call map='m.map.xml'/>",
                               "<call map='none.map.xml'/>",
                               "<link to='/a' when='PID-3 ='/>"};
  for (gsize i = 0; i < G_N_ELEMENTS(rules); i++)
    rw_assert_contains(rw_rig_problems(write_map("hl7", "json", rules[i])), "m.map.xml:2 ");
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/map/links", test_links);
  g_test_add_func("/map/nested-loops", test_nested_loops);
  g_test_add_func("/map/modes", test_modes);
  g_test_add_func("/map/copy", test_copy);
  g_test_add_func("/map/formats", test_formats);
  g_test_add_func("/map/elements-take-the-name-of-their-target", test_elements_take_the_name_of_their_target);
  g_test_add_func("/map/edi", test_edi);
  g_test_add_func("/map/parts-take-the-delimiters-of-the-target",
                  test_parts_take_the_delimiters_of_the_target);
  g_test_add_func("/map/flat-files", test_flat_files);
  g_test_add_func("/map/long-lists", test_long_lists);
  g_test_add_func("/map/transformers", test_transformers);
  g_test_add_func("/map/submap", test_submap);
  g_test_add_func("/map/failures", test_failures);
  g_test_add_func("/map/mistakes", test_mistakes);
  g_test_add_func("/map/parts-between-schemas", test_parts_between_schemas);
  return g_test_run();
}
