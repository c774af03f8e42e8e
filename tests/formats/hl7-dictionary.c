/* Names in paths, validation, and a project's additions. */

#include "engine/core/structure.h"
#include "engine/formats/formats.h"
#include "engine/formats/hl7/hl7.h"
#include "engine/formats/reader.h"
#include "tests/support/support.h"

#define HEADER(type, version) "MSH|^~\\&|SND|SF|RCV|RF|20240101120000||" type "|M1|P|" version "\r"
#define ADMISSION HEADER("ADT^A08", "2.5.1") "EVN||20240101\r"
#define PID "PID|1||A1^^^X&1.2&ISO~B2||Doe&van^Jo|Roe|20000229|F\r"
#define PV1 "PV1|1|I\r"

#define SITE                                                                                      \
  "<format base='hl7' name='Site'><segment id='ZPI' name='Pet'>"                                  \
  "<field name='Pet Name' type='XPN' required='true'/><field name='Legs' type='NM'/>"             \
  "<field number='4' name='Kind' type='ID' table='Pets' repeats='true'/></segment>"               \
  "<segment id='PID'><field number='8' name='Gender' repeats='true'/>"                            \
  "<field number='5' required='false'/><field number='40' name='Shoe Size' type='NM'/></segment>" \
  "<table id='Pets'><code value='CAT'/></table><table id='0136'><code value='U'/></table></format>"

static const RwMessage *message_in(const RwFormat *format, const char *text) {
  g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
  RwMessage *message = rw_message_new(format, bytes, (RwEncoding){0});
  g_test_queue_destroy((GDestroyNotify)rw_message_unref, message);
  return message;
}

static const char *get(const char *text, const char *path) {
  return rw_test_get(message_in(&rw_hl7_format, text), path);
}

static const char *findings_in(const RwFormat *format, const char *text) {
  g_autoptr(GPtrArray) findings = rw_message_validate(message_in(format, text), NULL);
  g_ptr_array_add(findings, NULL);
  return rw_test_keep(g_strjoinv("\n", (char **)findings->pdata));
}

static const char *findings(const char *text) {
  return findings_in(&rw_hl7_format, text);
}

static void test_names_mix_with_numbers(void) {
  static const char *const cases[][2] = {
      {"PID.PatientName.GivenName", "Jo"},
      {"PID.PatientName.FamilyName.Surname", "Doe"},
      {"pid-patient_name.2", "Jo"},
      {"PID-5.givenname", "Jo"},
      {"PID.PatientIdentifierList[*].IDNumber", "A1;B2"},
      {"PID.MothersMaidenName", "Roe"},
      {"PID.SetID", "1"},
      {"PID.SetIDPID", "1"},
      {"PID.DateOfBirth", "20000229"},
      {"OBX[2].ObservationValue", "b"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    g_assert_cmpstr(get(ADMISSION PID "OBX|1||||a\rOBX|2||||b\r", cases[i][0]), ==, cases[i][1]);
  const RwMessage *edited = rw_test_edit(message_in(&rw_hl7_format, ADMISSION PID), RW_EDIT_SET,
                                         "PID.PatientName.GivenName", "Al", NULL);
  g_assert_cmpstr(rw_test_get(edited, "PID-5.2"), ==, "Al");
}

static void test_every_version_has_names(void) {
  static const char *const versions[] = {"2.1", "2.2", "2.3",   "2.3.1", "2.4",   "2.5", "2.5.1",
                                         "2.6", "2.7", "2.7.1", "2.8",   "2.8.2", "",    "x"};
  for (gsize i = 0; i < G_N_ELEMENTS(versions); i++) {
    const char *text =
        rw_test_format(HEADER("ORU^R01", "%s") PID "OBR|1\rNTE|1\rOBX|1\rNTE|2\r", versions[i]);
    g_assert_cmpstr(get(text, "PID.PatientName.GivenName"), ==, "Jo");
    g_assert_cmpstr(get(text, "OBR/NTE[*].SetID"), ==, "1");
  }
}

static void test_a_name_follows_the_version(void) {
  g_assert_cmpstr(get(HEADER("MFN^M01", "2.2") "OM1|a|b|c|d|e\r", "OM1.SpecimenRequired"), ==, "e");
  g_assert_cmpstr(get(HEADER("MFN^M01", "2.3") "OM1|a|b|c|d|e\r", "OM1.SpecimenRequired"), ==, "d");
}

static void test_an_unknown_name_has_suggestions(void) {
  static const char *const cases[][2] = {
      {"PID.PatientNmae", "PID has nothing called “PatientNmae”. Did you mean PatientName"},
      {"PID-5.Family", "Did you mean FamilyName"},
      {"ZPI.Legs", "format definition"},
      {"PID.Qqqq", "Give its number"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(rw_path_parse(&rw_hl7_format, cases[i][0], &error));
    rw_assert_invalid(&error, cases[i][1]);
  }
}

static void test_structure_is_checked(void) {
  g_assert_cmpstr(findings(ADMISSION PID "ZPI|x\r" PV1), ==, "");
  g_assert_cmpstr(findings(ADMISSION PID), ==,
                  "PV1 (Patient Visit): the segment is required, and is missing after PID");
  g_assert_cmpstr(findings(ADMISSION PID PV1 PV1 "wrapped\r"), ==,
                  "PV1[2] (Patient Visit): the message’s structure has no place for this segment here\n"
                  "PV1[2] (Patient Visit): “wrapped” follows it, and is not a segment");
  rw_assert_contains(findings(HEADER("ORU^R01", "2.5.1") PID), "OBR (");
  rw_assert_contains(findings(HEADER("ADT^A99", "2.5.1")),
                     "MSH-9 (Message Type): “ADT^A99” is not a message");
  g_assert_cmpstr(findings(HEADER("ADT^Z99", "2.5.1")), ==, "");
}

/* FAULTS 19 */
static void test_every_finding_is_listed(void) {
  const char *text = ADMISSION "PID|x||A1^^^X~B2^^^Y||^^^^^^Q||20010229|F~U||||||||||||||||maybe\r" PV1;
  g_assert_cmpstr(get(text, "PID-8[*]"), ==, "F;U");
  g_assert_cmpstr(findings(text), ==,
                  "PID-1 (Set ID - PID): “x” is not a whole number\n"
                  "PID-5.7 (Patient Name, Name Type Code): “Q” is not a code of table 0200\n"
                  "PID-7 (Date/Time of Birth): “20010229” is not a real date and time in the form "
                  "YYYY[MM[DD[HH[MM[SS[.SSSS]]]]]][+ZZZZ]\n"
                  "PID-8 (Administrative Sex): the field may not repeat, and has 2 repeats\n"
                  "PID-24 (Multiple Birth Indicator): “maybe” is not a code of table 0136");
  g_assert_cmpstr(findings(ADMISSION "PID|||^^||\"\"|||own code\r" PV1), ==,
                  "PID-3 (Patient Identifier List): the field is required, and has no value");
}

static void test_types_are_checked(void) {
  static const char *const cases[][3] = {
      {"NM", "1 -1.5 +.5 01. \"\"", "1,5 . - 1e3 1.2.3 <5"},
      {"DT", "2024 202402 20240229 20000229", "24 20241 202413 19000229 20240431 2024010112 0000 2024-01-01"},
      {"TM", "23 2359 235959.1234 0000-0500", "24 2360 1 1200.5 120000.12345 12+5"},
      {"TS", "2024+0100 2024010112 20240101235959.5-1200 2024^Y",
       "20240230 2024010124 202401+01 +0100 20240101T12"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases) * 2; i++) {
    g_auto(GStrv) values = g_strsplit(cases[i / 2][1 + i % 2], " ", -1);
    for (char **value = values; *value; value++) {
      const char *found =
          findings(rw_test_format(ADMISSION PID PV1 "OBX|1|%s|C||%s||||||F\r", cases[i / 2][0], *value));
      if (i % 2 == 0)
        g_assert_cmpstr(found, ==, "");
      else
        rw_assert_contains(found, rw_test_format("OBX-5 (Observation Value): “%s” is not", *value));
    }
  }
}

/* FAULTS 21 */
static void test_each_message_of_a_batch_has_its_version(void) {
  const char *batch = "FHS|^~\\&\rBHS|^~\\&\r" HEADER("ACK", "2.3") "SFT|a|b|c|d\rMSA|AA|see MSH\r" HEADER(
      "ACK", "2.5.1") "SFT|a|b|c|d\rMSA|AA|1\rBTS|2\rFTS|1\r";
  g_autoptr(GBytes) bytes = g_bytes_new_static(batch, strlen(batch));
  g_autoptr(RwReader) reader = rw_reader_new(bytes, &rw_hl7_format, (RwEncoding){0}, NULL);
  for (guint expected = 2; expected-- > 0;) {
    RwRead read = {0};
    g_assert_true(rw_reader_next(reader, &read, NULL));
    g_autoptr(GPtrArray) found = rw_message_validate(read.message, NULL);
    g_assert_cmpuint(found->len, ==, expected);
  }
}

static void test_a_project_adds_to_the_standard(void) {
  const RwFormat *site = rw_format_define_from_text(SITE, NULL);
  const RwMessage *message = message_in(site, ADMISSION PID PV1 "ZPI|^Tom|4\r");
  static const char *const cases[][2] = {{"ZPI.PetName.GivenName", "Tom"},
                                         {"ZPI.Legs", "4"},
                                         {"PID.Gender", "F"},
                                         {"PID.AdministrativeSex", "F"},
                                         {"PID.ShoeSize", NULL}};
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(RwPath) path = rw_path_parse(site, cases[i][0], NULL);
    g_autoptr(GPtrArray) values = rw_message_get_values(message, path, NULL);
    g_assert_cmpstr(values->pdata[0], ==, cases[i][1]);
  }
  g_autoptr(GArray) segments = rw_message_list_fields(message, NULL, RW_FIELDS_PRESENT, NULL);
  g_assert_cmpstr(g_array_index(segments, RwField, 4).title, ==, "Pet");
  g_autoptr(GArray) fields =
      rw_message_list_fields(message, &g_array_index(segments, RwField, 4), RW_FIELDS_DEFINED, NULL);
  g_assert_cmpstr(g_array_index(fields, RwField, 3).pattern, ==, "ZPI-4[*]");

  g_assert_cmpstr(
      findings_in(site, ADMISSION "PID|||1|||||F~U||||||||||||||||U\r" PV1 "ZPI||x|a~b|CAT~DOG\r"), ==,
      "ZPI-1 (Pet Name): the field is required, and has no value\n"
      "ZPI-2 (Legs): “x” is not a number\n"
      "ZPI-4[2] (Kind): “DOG” is not a code of table Pets");
  rw_assert_contains(findings(ADMISSION "PID|||1\r" PV1), "PID-5");
}

static void test_mistakes_in_a_definition_are_named(void) {
  static const char *const cases[][2] = {
      {"<field/>", "does not belong here"},
      {"<segment id='zp'/>", "needs an id"},
      {"<segment id='ZPI'><field number='0'/></segment>", "from 1 to"},
      {"<segment id='PID'><field name='A'/></segment>", "needs its number"},
      {"<segment id='ZPI'><field type='text'/></segment>", "not an HL7 data type"},
      {"<segment id='ZPI'><field required='yes'/></segment>", "true or false"},
      {"<segment id='ZPI'><field repeat='true'/></segment>", "no attribute “repeat”"},
      {"<segment id='ZPI' name='a&#9;b'/>", "a tab"},
      {"<table id='1'><code/></table>", "needs a value"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(
        rw_format_define_from_text(rw_test_format("<format base='hl7'>%s</format>", cases[i][0]), &error));
    rw_assert_invalid(&error, cases[i][1]);
  }
}

int main(int argc, char **argv) {
  rw_test_init(&argc, &argv);
  g_test_add_func("/formats/hl7-dictionary/names-mix-with-numbers", test_names_mix_with_numbers);
  g_test_add_func("/formats/hl7-dictionary/every-version-has-names", test_every_version_has_names);
  g_test_add_func("/formats/hl7-dictionary/a-name-follows-the-version", test_a_name_follows_the_version);
  g_test_add_func("/formats/hl7-dictionary/an-unknown-name-has-suggestions",
                  test_an_unknown_name_has_suggestions);
  g_test_add_func("/formats/hl7-dictionary/structure-is-checked", test_structure_is_checked);
  g_test_add_func("/formats/hl7-dictionary/every-finding-is-listed", test_every_finding_is_listed);
  g_test_add_func("/formats/hl7-dictionary/types-are-checked", test_types_are_checked);
  g_test_add_func("/formats/hl7-dictionary/each-message-of-a-batch-has-its-version",
                  test_each_message_of_a_batch_has_its_version);
  g_test_add_func("/formats/hl7-dictionary/a-project-adds-to-the-standard",
                  test_a_project_adds_to_the_standard);
  g_test_add_func("/formats/hl7-dictionary/mistakes-in-a-definition-are-named",
                  test_mistakes_in_a_definition_are_named);
  return g_test_run();
}
