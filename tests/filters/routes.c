/* The filters within routes: what they pass on, where their failures go, and what `check` says of them. */

#include "engine/core/base64.h"
#include "engine/core/limits.h"
#include "engine/filters/archive.h"
#include "engine/formats/formats.h"
#include "engine/lookup/miss.h"
#include "tests/support/orders.h"
#include "tests/support/rig.h"
#include "tests/support/site.h"

#define FILTER(id, type, settings) "<filter id='" id "' type='" type "' " settings "/>"
#define ROWS(type, settings, rows) "<filter id='f' type='" type "' " settings ">" rows "</filter>"
#define ONE(type, settings) FILTER("f", type, settings)
#define FILES_IN "<input id='in' type='directory' folder='in'/>"
#define FILES_OUT "<output id='out' type='directory' folder='out'/>"
#define MSH H("M1") "\r"
#define RESULT MSH "OBX|1|NM|NA||140~141\rOBX|2|NM|K||4\r"
#define CODES "code,site,loinc\nNA,SF,2951-2\nK,SF,2823-3\nK,XX,other\nCL,SF,A^B\n"

static RwOffline *rig;

static void start(const char *format, const char *body) {
  rig = rw_rig_new(rw_test_format("format='%s'", format), rw_test_format(FILES_IN FILES_OUT "%s", body));
}

static const GPtrArray *accepted(void) {
  GPtrArray *messages = rw_stand_ins_list_accepted(rig->stand_ins, "out");
  g_test_queue_destroy((GDestroyNotify)g_ptr_array_unref, messages);
  return messages;
}

/* What has come out, with “ ¦ ” between. */
static const char *outcome(void) {
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < accepted()->len; i++)
    g_string_append_printf(text, "%s%s", i > 0 ? " ¦ " : "", rw_test_text(accepted()->pdata[i]));
  rw_rig_ledger(rig);
  return rw_test_keep(g_string_free(text, FALSE));
}

/* @filter has the id f. */
static const char *pass(const char *format, const char *filter, const char *text) {
  start(format, rw_test_format("%s" LINK("in", "f") LINK("f", "out"), filter));
  rw_rig_send(rig, text);
  return outcome();
}

/* @filters have the ids f and g. */
static const char *pass_two(const char *format, const char *filters, const char *text) {
  start(format, rw_test_format("%s" LINK("in", "f") LINK("f", "g") LINK("g", "out"), filters));
  rw_rig_send(rig, text);
  return outcome();
}

#define assert_pass(format, filter, text, expected) g_assert_cmpstr(pass(format, filter, text), ==, expected)
#define assert_cause(part) rw_assert_contains(rw_rig_only_error(rig)->cause, part)

static void assert_fails(const char *format, const char *filter, const char *text, const char *cause) {
  assert_pass(format, filter, text, "");
  assert_cause(cause);
}

static const char *check(const char *attributes, const char *body) {
  g_auto(RwResult) result = RW_CLI("check", rw_test_write_project(attributes, body));
  return rw_test_format("%s%s", result.out, result.err);
}

#define CHECK(filter) check("", FILES_IN FILES_OUT filter LINK("in", "f") LINK("f", "out"))

static void test_set_fields(void) {
  assert_pass(
      "hl7",
      ROWS("set-fields", "", "<field path='PID-3' value='a^b'/><field path='PID-4' value='${PID-3}!'/>"),
      MSH "PID|1\r", MSH "PID|1||a\\S\\b|a\\S\\b!\r");
  assert_pass(
      "hl7",
      ROWS(
          "set-fields", "",
          "<field path='OBX[*]-5[*]' value='${OBX[*]-3}=${OBX[*]-5[*]}'/><field path='NTE[*]-1' value='x'/>"),
      RESULT, MSH "OBX|1|NM|NA||NA=140~NA=141\rOBX|2|NM|K||K=4\r");
  assert_pass("json", ROWS("set-fields", "", "<field path='/a/*/v' value='${/a/*/k}'/>"),
              "{\"a\":[{\"k\":\"x\",\"v\":\"\"},{\"k\":\"y\",\"v\":\"\"}]}",
              "{\"a\":[{\"k\":\"x\",\"v\":\"x\"},{\"k\":\"y\",\"v\":\"y\"}]}");
  assert_pass("xml", ROWS("set-fields", "", "<field path='/a/b[*]/@n' value='${/a/b[*]}'/>"),
              "<a><b>1</b><b>2</b></a>", "<a><b n=\"1\">1</b><b n=\"2\">2</b></a>");
  rw_assert_contains(CHECK(ROWS("set-fields", "", "<field path='PID-' value=''/>")), "not an HL7 field path");
}

static void test_copy_fields(void) {
  const char *copy = ROWS("copy-fields", "", "<copy from='PID-2' to='PID-1'/>");
  assert_pass("hl7", copy, MSH "PID|1|A\\T\\x^B~C\r", MSH "PID|A\\T\\x^B~C|A\\T\\x^B~C\r");
  assert_pass("hl7", copy, MSH "PID|1|A\\S\\B\r", MSH "PID|A\\S\\B|A\\S\\B\r");
  assert_pass("hl7", copy, MSH "PID|A\\S\\B|A^B\r", MSH "PID|A^B|A^B\r");
  assert_pass("hl7", copy, MSH "PID|A^B|A\\S\\B\r", MSH "PID|A\\S\\B|A\\S\\B\r");
  assert_pass("hl7", copy, MSH "PID|1\r", MSH "PID|\r");
  assert_pass("hl7",
              ROWS("copy-fields", "", "<copy from='OBX[*]-3' to='OBX[*]-4'/><copy from='OBX' to='OBX[3]'/>"),
              RESULT, MSH "OBX|1|NM|NA|NA|140~141\rOBX|2|NM|K|K|4\rOBX|1|NM|NA|NA|140~141\r");
  assert_pass(
      "json",
      ROWS("copy-fields", "", "<copy from='/n' to='/a'/><copy from='/s' to='/b'/><copy from='/o' to='/c'/>"),
      "{\"n\":1.0,\"s\":\"2\",\"o\":[1],\"a\":0,\"b\":0,\"c\":0}",
      "{\"n\":1.0,\"s\":\"2\",\"o\":[1],\"a\":1.0,\"b\":\"2\",\"c\":[1]}");
  assert_fails("hl7", ROWS("copy-fields", "", "<copy from='OBX[*]-3' to='MSH-5'/>"), RESULT,
               "several places");
}

#define COPY(from, to) ROWS("copy-fields", "", "<copy from=\"" from "\" to=\"" to "\"/>")
#define NAME "<n use='L'><f>Doe</f></n>"

static void test_copy_elements(void) {
  assert_pass("xml", COPY("/p/n", "/p/m"), "<p>" NAME "</p>", "<p>" NAME "<m use='L'><f>Doe</f></m></p>");
  assert_pass("xml", COPY("/p/n", "/p/m[old]"), "<p>" NAME "<m k='1'><old/></m></p>",
              "<p>" NAME "<m use='L'><f>Doe</f></m></p>");
  assert_pass("xml", COPY("/p/i[*]/c", "/p/i[*]/d"), "<p><i><c k='1'/></i><i><c k='2'>x</c></i></p>",
              "<p><i><c k='1'/><d k='1'/></i><i><c k='2'>x</c><d k='2'>x</d></i></p>");
  assert_pass("xml", COPY("/p/c", "/p/@v"), "<p><c k='1'>x</c></p>", "<p v=\"x\"><c k='1'>x</c></p>");
  assert_pass(
      "xml", COPY("/p/q/n", "/p/m"), "<p xmlns:a='urn:a'><q xmlns:b='urn:b'><n><a:x/><b:x/></n></q></p>",
      "<p xmlns:a='urn:a'><q xmlns:b='urn:b'><n><a:x/><b:x/></n></q><m xmlns:b=\"urn:b\"><a:x/><b:x/></m></p>");
  assert_fails("xml", COPY("/p/n", "/p/@v"), "<p>" NAME "</p>", "/p/n has elements within it, which /p/@v");
}

static void test_remove_fields(void) {
  assert_pass("hl7", ROWS("remove-fields", "", "<field path='OBX[*]'/><field path='PID-3'/>"), RESULT, MSH);
  assert_pass("hl7", ROWS("remove-fields", "", "<field path='OBX[*]-5[*]'/>"), RESULT,
              MSH "OBX|1|NM|NA||\rOBX|2|NM|K||\r");
  assert_pass("hl7",
              ROWS("remove-fields", "action='clear'", "<field path='OBX[*]-5[*]'/><field path='OBX-9'/>"),
              RESULT, MSH "OBX|1|NM|NA||~\rOBX|2|NM|K||\r");
  assert_pass("json", ROWS("remove-fields", "", "<field path='/a/*'/>"), "{\"a\":[1,2,3]}", "{\"a\":[]}");
}

static void test_replace(void) {
  assert_pass("hl7", ONE("replace", "path='NTE[*]-1' find='.' with='^'"), MSH "NTE|a.b\rNTE|cd\r",
              MSH "NTE|a\\S\\b\rNTE|cd\r");
  assert_pass("hl7", ONE("replace", "path='NTE-1' find='A' with='${NTE-2}' ignore-case='true'"),
              MSH "NTE|a^b|x\\S\\y\r", MSH "NTE|x\\S\\y^b|x\\S\\y\r");
  assert_pass("hl7", ONE("replace", "find='^NTE\\|(\\d)' with='ZNT|\\1${NTE-2}' regex='true'"),
              MSH "NTE|7|\\E\\1\r", MSH "ZNT|7\\E\\1|\\E\\1\r");
  assert_pass("raw", ONE("replace", "find='(É)|x' with='$1\\1\\\\' regex='true' ignore-case='true'"), "éx",
              "$1é\\$1\\");
  assert_pass("raw", ONE("replace", "find='\\' with='$1\\1'"), "a\\", "a$1\\1");
  assert_fails("raw", ONE("replace", "find='a' with='\\3' regex='true'"), "a", "cannot be replaced");
  assert_fails("hl7", ONE("replace", "find='MSH'"), MSH, "MSH");
  rw_assert_contains(CHECK(ONE("replace", "find='(' regex='true'")), "bad-setting");
}

#define TRANSLATE "path='OBX[*]-3' table='codes' value-column='LOINC' "

static void test_translate(void) {
  rw_test_write("project/tables/codes.csv", CODES);
  assert_pass("hl7",
              ROWS("translate", TRANSLATE "key-column='code' target='OBX[*]-3.2'",
                   "<key column='site' value='${MSH-4}'/>"),
              RESULT, MSH "OBX|1|NM|NA^2951-2||140~141\rOBX|2|NM|K^2823-3||4\r");
  assert_fails("hl7", ONE("translate", TRANSLATE), RESULT, "disagree");
  const char *text = MSH "OBX|||CL\rOBX|||Z^1\rOBX|||\rOBX|||\"\"\r";
  assert_pass("hl7", ONE("translate", TRANSLATE "on-miss='keep'"), text,
              MSH "OBX|||A\\S\\B\rOBX|||Z^1\rOBX|||\rOBX|||\"\"\r");
  assert_pass("hl7", ONE("translate", TRANSLATE "on-miss='default' default='U'"), MSH "OBX|||Z\r",
              MSH "OBX|||U\r");
  assert_fails("hl7", ONE("translate", TRANSLATE), text, "OBX[2]-3: tables/codes.csv has no row for “Z^1”");
  g_assert_cmpuint(rw_rig_statistics(rig)->misses->len, ==, 1);
  rw_assert_contains(CHECK(ONE("translate", TRANSLATE "key-column='x'")), "It has: code, site, loinc");
  rw_assert_contains(CHECK(ONE("translate", "path='PID-1' table='none'")), "no table “none”");
}

static void test_template(void) {
  rw_test_write("project/t.template", RW_UTF8_BOM "{\"name\": \"${PID-2}\"}");
  assert_pass("hl7", ONE("template", "template='t.template' format='json'"), MSH "PID|1|a\"\\E\\\r",
              "{\"name\": \"a\\\"\\\\\"}");
  assert_fails("hl7", ONE("template", "template='t.template' format='xml'"), MSH,
               "The result cannot be read as XML");
  rw_test_write("project/t.template", H("M2") "\nNTE|${PID-2}\n");
  assert_pass("hl7", ONE("template", "template='t.template'"), MSH "PID|1|a\\F\\b\r",
              H("M2") "\nNTE|a\\F\\b\n");
  rw_test_write("project/t.template", "a\n${@nothing}");
  rw_assert_contains(CHECK(ONE("template", "template='t.template'")), "t.template:2: ");
  rw_test_write("project/t.template", "a\n\n${PID-}");
  rw_assert_contains(CHECK(ONE("template", "template='t.template'")), "t.template:3: error");
}

static void test_schema_and_stylesheet(void) {
  rw_test_write("project/a.xsd",
                "<schema xmlns='http://www.w3.org/2001/XMLSchema'><element name='a'><complexType><sequence>"
                "<element name='n' type='int' maxOccurs='9'/></sequence></complexType></element></schema>");
  assert_pass("xml", ONE("validate", "schema='a.xsd'"), "<a><n>1</n></a>", "<a><n>1</n></a>");
  assert_fails("xml", ONE("validate", "schema='a.xsd'"), "<a><n>first</n><n>second</n></a>", "first");
  assert_cause("second");
  start("xml", ONE("validate", "schema='a.xsd'") LINK("in", "f") ON_ERROR("f", "out"));
  rw_rig_send(rig, "<a><n>first</n><n>second</n></a>");
  g_assert_cmpuint(g_strv_length((char **)rw_message_get_errors(accepted()->pdata[0])), ==, 2);

  rw_test_write(
      "project/a.xsl",
      "<stylesheet version='1.0' xmlns='http://www.w3.org/1999/XSL/Transform'><output method='text'/>"
      "<template match='/'>[<value-of select='sum(//n)'/>]</template></stylesheet>");
  assert_pass("xml", ONE("xslt", "stylesheet='a.xsl' format='json'"), "<a><n>1</n><n>2</n></a>", "[3]");
  assert_fails("hl7", ONE("xslt", "stylesheet='a.xsl'"), MSH, "XML");
  rw_test_write("project/a.xsl", "\n<stylesheet");
  rw_assert_contains(CHECK(ONE("xslt", "stylesheet='a.xsl'")), "a.xsl:2: error");
}

static void test_convert(void) {
  g_assert_cmpstr(pass_two("hl7", ONE("convert", "") FILTER("g", "convert", "format='hl7'"), RESULT), ==,
                  RESULT);
}

static void test_acknowledgement(void) {
  rw_assert_contains(pass("hl7", ONE("hl7-ack", ""), H("M1") "|||AL\r"), "\rMSA|AA|M1\r");
  rw_rig_write_script("f", "const m = output.append(input[0]); m.addError('a|b'); m.addError('c');");
  start("hl7", SCRIPT("f") FILTER("g", "hl7-ack", "") LINK("in", "f") ON_ERROR("f", "g") LINK("g", "out"));
  rw_rig_send(rig, MSH);
  rw_assert_contains(outcome(), "\rMSA|AE|M1|a\\F\\b\rERR|||207|E||||a\\F\\b\rERR|||207|E||||c\r");
  rw_rig_send(rig, "MSH|^~\\&|||||||ADT^A01|M2|P|2.3\r");
  rw_assert_contains(outcome(), "\rERR|^^^207&a\\F\\b~^^^207&c\r");
  assert_fails("json", ONE("hl7-ack", ""), "{}", "Only HL7");
}

static void test_charset(void) {
  assert_pass("hl7", ONE("charset", "to='8859/1'"), MSH "PID|é\r", H("M1") "||||||8859/1\rPID|\xE9\r");
  assert_pass("raw", ONE("charset", "from='windows-1252'"), "\x80", "€");
  assert_fails("hl7", ONE("charset", "to='8859/1'"), MSH "PID|€\r", "PID-1");
}

static void test_base64(void) {
  assert_pass("hl7", ONE("base64", "path='NTE[*]-1'"), MSH "NTE|é\r", MSH "NTE|w6k=\r");
  assert_pass("hl7", ONE("base64", "action='decode' path='NTE-1'"), MSH "NTE|YXxi\r", MSH "NTE|a\\F\\b\r");
  assert_pass("hl7", ONE("base64", "action='decode' path='NTE-1' format='raw'"), MSH "NTE|/w\r", "\xFF");
  assert_fails("hl7", ONE("base64", "action='decode' path='NTE-1'"), MSH "NTE|/w==\r", "UTF-8");
  assert_fails("raw", ONE("base64", "action='decode'"), "a*bc", "not Base64");
  g_assert_cmpstr(
      pass_two("hl7", ONE("base64", "") FILTER("g", "base64", "action='decode' format='hl7'"), RESULT), ==,
      RESULT);
}

static void test_zip(void) {
  g_assert_cmpstr(pass_two("hl7",
                           ONE("zip", "entry-name='${PID-1}.HL7'")
                               FILTER("g", "unzip", "format='hl7' pattern='*.hl7'"),
                           MSH "PID|../é\r"),
                  ==, MSH "PID|../é\r");
  g_assert_cmpstr(rw_message_get_property(accepted()->pdata[0], "zip.name"), ==, "_._é.HL7");
  assert_fails("raw", ONE("unzip", ""), "PK and no more", "zip archive");
}

static void assert_unzip_fails(RwSpan zip, const char *cause) {
  const char *text = rw_test_keep(rw_base64_encode(zip));
  g_assert_cmpstr(pass_two("raw", ONE("base64", "action='decode'") FILTER("g", "unzip", ""), text), ==, "");
  assert_cause(cause);
}

static void test_bad_archives(void) {
  g_autoptr(GBytes) zeroes = g_bytes_new_take(g_malloc0(RW_MAX_MESSAGE_SIZE + 1), RW_MAX_MESSAGE_SIZE + 1);
  g_autoptr(GBytes) bomb = rw_zip_write("zeroes", zeroes, 0, NULL);
  const RwSpan span = rw_span_of_bytes(bomb);
  assert_unzip_fails(span, "limit of 256 MB");
  assert_unzip_fails((RwSpan){span.data, span.size / 2}, "zip archive");
}

static void test_de_batch(void) {
  const char *batch = "stray\rBHS|^~\\&\r" MSH H("M2") "\rBTS|3\r";
  assert_pass("raw", ONE("de-batch", "format='hl7'"), batch, MSH " ¦ " H("M2") "\r");
  assert_cause("Line 1 of the batch");
  rw_assert_contains(((const RwTraceStep *)rw_rig_trace(rig, 1)->pdata[1])->note, "BTS");
  g_assert_cmpstr(rw_message_get_property(accepted()->pdata[1], "batch.index"), ==, "3");
  g_assert_cmpstr(rw_message_get_property(accepted()->pdata[1], "batch.count"), ==, "3");
  assert_fails("raw", ONE("de-batch", "format='hl7' on-flaw='error'"), "BHS|^~\\&\r" MSH "BTS|3\r", "BTS");

  assert_pass("json", ONE("de-batch", "path='/entry/*'"), "{\"entry\":[{\"a\":1.0},{}]}", "{\"a\":1.0} ¦ {}");
  assert_pass("json", ONE("de-batch", "path='/*'"), "[\"a\\n\", \"1\", 1, \"\", null]",
              "\"a\\n\" ¦ \"1\" ¦ 1 ¦ \"\" ¦ null");
  assert_pass("json", ONE("de-batch", "path='/*' format='hl7'"), "[\"MSH|^~\\\\&|A\\r\"]", "MSH|^~\\&|A\r");
  assert_pass("xml", ONE("de-batch", "path='/a/b[*]'"),
              "<a xmlns:p='urn:p'><b p:n='1'/><b xmlns:p='urn:q'>x</b></a>",
              "<b xmlns:p=\"urn:p\" p:n='1'/> ¦ <b xmlns:p='urn:q'>x</b>");
}

static void test_given_properties(void) {
  g_assert_null(strstr(CHECK(ONE("de-batch", "")), "-property"));
  g_assert_null(strstr(
      check("", FILES_IN FILES_OUT ONE("de-batch", "") LINK("in", "f") WHEN("f", "out", "@batch.index = 1")),
      "-property"));
  pass_two("hl7",
           ONE("de-batch", "") "<filter id='g' type='remove-properties'><property name='*.c*'/></filter>",
           MSH);
  g_assert_null(rw_message_get_property(accepted()->pdata[0], "batch.count"));
  g_assert_nonnull(rw_message_get_property(accepted()->pdata[0], "batch.index"));
}

static void test_snapshots(void) {
  rw_rig_write_script("g", "const old = input[0].loadMessageSnapshot('original');"
                           "output.append(old).setField('MSH-10', old.getField('MSH-10') + 'x');");
  g_assert_cmpstr(pass_two("hl7", ONE("snapshot-save", "") SCRIPT("g"), MSH), ==, H("M1x") "\r");
  rw_rig_write_script("g", "input[0].loadMessageSnapshot('original').setField('MSH-10', 'x');");
  pass_two("hl7", ONE("snapshot-save", "") SCRIPT("g"), MSH);
  assert_cause("cannot be changed");
  assert_fails("hl7", ONE("snapshot-load", ""), MSH, "no snapshot “original”");
}

static void test_log_and_error_queue(void) {
  pass("hl7", ONE("log", "text='Saw ${MSH-10}'"), MSH);
  g_assert_cmpstr(((const RwTraceStep *)rw_rig_trace(rig, 1)->pdata[1])->note, ==, "Saw M1");
  const char *body = FILES_IN FILES_OUT ONE("error-queue", "cause='Not ${MSH-10}'") LINK("in", "f");
  rig = rw_rig_new("error-handler='out'", body);
  rw_rig_send(rig, MSH);
  g_assert_cmpstr(outcome(), ==, "");
  assert_cause("Not M1");
  g_assert_null(strstr(check("", body), "dead-end"));
}

static void test_script_lookups(void) {
  rw_test_write("project/tables/codes.csv", CODES);
  rw_rig_write_script(
      "f",
      "for (let i = 0; i < 1500; i++) lookup('codes', i);"
      "output.append(JSON.stringify([lookup('codes', 'NA'), lookup('codes', {site: 'XX', code: 'K'}).loinc,"
      "lookup('codes', 'Z'), lookupAll('codes', 'K').map(row => row.site), lookupAll('codes', 'Z')]));");
  assert_pass("raw", SCRIPT("f"), "x",
              "[{\"code\":\"NA\",\"site\":\"SF\",\"loinc\":\"2951-2\"},\"other\",null,[\"SF\",\"XX\"],[]]");
  g_assert_cmpuint(((const RwMiss *)rw_rig_statistics(rig)->miss_totals->pdata[0])->count, ==, 1502);
  const char *const mistakes[][2] = {{"lookup('codes', 'K')", "disagree"},
                                     {"lookup('none', 'K')", "no table"},
                                     {"lookup('codes', {})", "one column"},
                                     {"lookup('codes', {x: 1})", "no column"},
                                     {"lookup('codes', null)", "null"}};
  for (gsize i = 0; i < G_N_ELEMENTS(mistakes); i++) {
    rw_rig_write_script("f", mistakes[i][0]);
    assert_fails("raw", SCRIPT("f"), "x", mistakes[i][1]);
  }
}

static void test_misses_are_logged_without_keys(void) {
  RwSite *site = rw_site_new(SERVER("") ONE("translate", "path='MSH-10' table='codes' on-miss='keep'")
                                 SINK("out") LINK("in", "f") LINK("f", "out"));
  rw_test_write("project/tables/codes.csv", CODES);
  rw_site_submit(rw_site_start(site), H("PRIVATE"));
  rw_site_submit(site, H("PRIVATE2"));
  rw_site_stop(site);
  rw_assert_contains(rw_test_read(site->log), "2 lookups found no row in tables/codes.csv");
  g_assert_null(strstr(rw_test_read(site->log), "PRIVATE"));
}

static void test_mllp_takes_only_hl7(void) {
  rw_assert_contains(check("format='json'", IN SINK("out") LINK("in", "out")), "receives only HL7");
  RwSite *site = rw_site_new(SERVER("") ONE("zip", "") OUT("out") LINK("in", "f") LINK("f", "out"));
  rw_site_submit(rw_site_start(site), MSH);
  rw_wait_until(strstr(rw_site_list_errors(site), "sends only HL7"));
}

static void write_pets(const char *fields, const char *disabled) {
  rw_test_write("project/formats/pets.format.xml",
                rw_test_format("<format base='hl7'><segment id='ZPI'>%s</segment></format>", fields));
  rw_rig_write_route(
      "main", "format='pets'",
      rw_test_format(
          SERVER("") "<output id='out' type='directory' folder='out' file-name='${ZPI.Pet}' disabled='%s'/>" LINK(
              "in", "out"),
          disabled));
}

static void test_waiting_message_keeps_its_definition(void) {
  RwSite *site = rw_site_new("");
  write_pets("<field name='Pet'/><field name='Owner'/>", "true");
  rw_site_submit(rw_site_start(site), MSH "ZPI|Rex|Jo\r");
  rw_site_kill(site);
  write_pets("<field name='Owner'/><field name='Pet'/>", "false");
  rw_site_submit(rw_site_start(site), MSH "ZPI|Jo|Tom\r");
  const char *folder = rw_test_path("project/out");
  rw_wait_until(g_strv_length((char **)rw_test_list_files(folder)) == 2);
  g_assert_cmpstrv(rw_test_list_files(folder), ((const char *const[]){"Rex", "Tom", NULL}));
}

static void test_validation_lists_each_finding(void) {
  assert_fails("hl7", ONE("validate", ""), MSH "EVN||yesterday\rPID|1||1||Doe||19801399\rPV1|1|I\r", "EVN-2");
  assert_cause("PID-7");
  const char *valid = MSH "EVN||2024\rPID|1||1||Doe\rPV1|1|I\r";
  assert_pass("hl7", ONE("validate", ""), valid, valid);
}

static void test_csv_rows(void) {
  assert_pass("raw", ONE("de-batch", "format='csv'"), "a,b\n1,2\n3,4\n", "a,b\n1,2\n ¦ a,b\n3,4\n");
  assert_pass("csv", ROWS("copy-fields", "", "<copy from='a' to='b'/>"), "a,b\n\"1,2\",3\n",
              "a,b\n\"1,2\",\"1,2\"\n");
  assert_pass("csv", ONE("replace", "path='a' find='x' with=','"), "a,b\n1x2,3\n", "a,b\n\"1,2\",3\n");
}

static void test_flat_files_are_validated(void) {
  rw_test_write("project/formats/orders.format.xml", RW_TEST_ORDERS_FORMAT);
  assert_pass("orders", ONE("validate", ""), "O,Doe,20240229\nI,5\n", "O,Doe,20240229\nI,5\n");
  assert_fails("orders", ONE("validate", ""), "O,Doe,20230229\nI,5\nI,five\n", "Order/Day is not a date");
  assert_cause("Order/Item[2]/Amount is not a number");
}

#define ISA \
  "ISA*00*          *00*          *ZZ*A              *ZZ*B              *240101*1200*^*00501*000000001*0*P*:~"
#define X12(sets, count) ISA "GS*HC*A*B*20240101*1200*7*X*005010~" sets "GE*" count "*7~IEA*1*000000001~"
#define EDIFACT(messages, count) "UNB+UNOA:3+A+B+240101:1200+9'" messages "UNZ+" count "+9'"

static void test_edi_fields_are_set(void) {
  assert_pass("x12",
              ROWS("set-fields", "",
                   "<field path='REF[*]-2' value='${REF[*]-1}x'/><field path='NTE-2' value='${GS-2}'/>"),
              X12("ST*837*1~REF*A~REF*B*2~SE*4*1~", "1"),
              X12("ST*837*1~REF*A*Ax~REF*B*Bx~NTE**A~SE*5*1~", "1"));
  assert_fails("x12", ROWS("set-fields", "", "<field path='REF-2' value='a*b'/>"),
               X12("ST*837*1~SE*2*1~", "1"), "REF-2");
  assert_pass("edifact", ROWS("set-fields", "", "<field path='FTX-4.2' value='a+b'/>"),
              EDIFACT("UNH+1+ORDERS'UNT+2+1'", "1"), EDIFACT("UNH+1+ORDERS'FTX++++:a?+b'UNT+3+1'", "1"));
}

static void test_edi_is_de_batched(void) {
  assert_pass("x12", ONE("de-batch", ""), X12("ST*837*1~SE*2*1~ST*837*2~SE*2*2~", "2"),
              X12("ST*837*1~SE*2*1~", "1") " ¦ " X12("ST*837*2~SE*2*2~", "1"));
  assert_pass("edifact", ONE("de-batch", ""), EDIFACT("UNH+1+ORDERS'UNT+2+1'UNH+2+ORDERS'UNT+2+2'", "2"),
              EDIFACT("UNH+1+ORDERS'UNT+2+1'", "1") " ¦ " EDIFACT("UNH+2+ORDERS'UNT+2+2'", "1"));
}

/* The first engine cannot deliver. The second sends the zip down the error path, where the snapshot is
 * loaded. */
static void test_snapshot_survives_a_restart(void) {
  RwSite *site = rw_site_new("");
  const char *route = SERVER("") ONE("snapshot-save", "")
      FILTER("z", "zip", "") "<output id='o' type='mllp-client' port='$(LabPort)' disabled='%s'/>" FILTER(
          "g", "snapshot-load", "") OUT("lab") LINK("in", "f") LINK("f", "z") LINK("z", "o")
          ON_ERROR("o", "g") LINK("g", "lab");
  rw_site_write_route(rw_test_format(route, "true"));
  rw_site_submit(rw_site_start(site), MSH "PID|\xFF\r");
  rw_site_kill(site);
  rw_site_write_route(rw_test_format(route, "false"));
  g_autoptr(RwWire) lab = rw_site_accept(rw_site_start(site));
  g_assert_cmpstr(rw_site_expect(lab, "M1", "AA"), ==, MSH "PID|\xFF\r");
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/filters/routes/set-fields", test_set_fields);
  g_test_add_func("/filters/routes/copy-fields", test_copy_fields);
  g_test_add_func("/filters/routes/copy-elements", test_copy_elements);
  g_test_add_func("/filters/routes/remove-fields", test_remove_fields);
  g_test_add_func("/filters/routes/replace", test_replace);
  g_test_add_func("/filters/routes/translate", test_translate);
  g_test_add_func("/filters/routes/template", test_template);
  g_test_add_func("/filters/routes/schema-and-stylesheet", test_schema_and_stylesheet);
  g_test_add_func("/filters/routes/convert", test_convert);
  g_test_add_func("/filters/routes/acknowledgement", test_acknowledgement);
  g_test_add_func("/filters/routes/charset", test_charset);
  g_test_add_func("/filters/routes/base64", test_base64);
  g_test_add_func("/filters/routes/zip", test_zip);
  g_test_add_func("/filters/routes/bad-archives", test_bad_archives);
  g_test_add_func("/filters/routes/de-batch", test_de_batch);
  g_test_add_func("/filters/routes/given-properties", test_given_properties);
  g_test_add_func("/filters/routes/snapshots", test_snapshots);
  g_test_add_func("/filters/routes/log-and-error-queue", test_log_and_error_queue);
  g_test_add_func("/filters/routes/script-lookups", test_script_lookups);
  g_test_add_func("/filters/routes/misses-are-logged-without-keys", test_misses_are_logged_without_keys);
  g_test_add_func("/filters/routes/mllp-takes-only-hl7", test_mllp_takes_only_hl7);
  g_test_add_func("/filters/routes/waiting-message-keeps-its-definition",
                  test_waiting_message_keeps_its_definition);
  g_test_add_func("/filters/routes/validation-lists-each-finding", test_validation_lists_each_finding);
  g_test_add_func("/filters/routes/csv-rows", test_csv_rows);
  g_test_add_func("/filters/routes/flat-files-are-validated", test_flat_files_are_validated);
  g_test_add_func("/filters/routes/edi-fields-are-set", test_edi_fields_are_set);
  g_test_add_func("/filters/routes/edi-is-de-batched", test_edi_is_de_batched);
  g_test_add_func("/filters/routes/snapshot-survives-a-restart", test_snapshot_survives_a_restart);
  return g_test_run();
}
