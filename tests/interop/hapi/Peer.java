import ca.uhn.hl7v2.DefaultHapiContext;
import ca.uhn.hl7v2.HapiContext;
import ca.uhn.hl7v2.model.*;
import ca.uhn.hl7v2.parser.PipeParser;
import ca.uhn.hl7v2.util.Terser;
import ca.uhn.hl7v2.validation.impl.ValidationContextFactory;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.charset.*;
import java.nio.file.*;
import java.util.*;

/** HAPI's side of ./dev interop: `read CORPUS` for tests/interop/hapi.c, `time FILE` for tests/bench/parse.c. */
public class Peer {
  static final PrintStream out = new PrintStream(new java.io.BufferedOutputStream(System.out), false, StandardCharsets.UTF_8);
  static final PipeParser parser = makeParser();

  static PipeParser makeParser() {
    HapiContext context = new DefaultHapiContext(ValidationContextFactory.noValidation());
    context.getParserConfiguration().setAllowUnknownVersions(true);
    context.getParserConfiguration().setDefaultObx2Type("ST");
    context.getParserConfiguration().setInvalidObx2Type("ST");
    return context.getPipeParser();
  }

  /** HAPI takes text. This is Latin-1 if MSH says so or if it is not UTF-8. */
  static String decode(byte[] bytes) {
    String latin = new String(bytes, StandardCharsets.ISO_8859_1);
    if (latin.lines().findFirst().orElse("").contains("|8859/1"))
      return latin;
    try {
      return StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      return latin;
    }
  }

  /** HAPI takes one message as text with CR line ends, so the file is prepared as its users would. */
  static List<String> split(String file) {
    String text = file.replaceAll("[\uFEFF\u000B\u001C]", "").replace("\r\n", "\r");
    text = text.matches("(?s)[^\r\n]*\r.*") ? text.replaceAll("\n+(?=MSH|$)", "\r") : text.replace('\n', '\r');
    text = text.replaceAll("(?<=^|\r)[FB][HT]S\\|[^\r]*", "");
    return Arrays.stream(text.split("\r(?=MSH)")).filter(message -> message.startsWith("MSH")).toList();
  }

  /** A line with no value marks a field of a primitive type that has parts all the same. */
  static void printField(Segment segment, String name, int field) throws Exception {
    Type[] repeats = segment.getField(field);
    for (int r = 0; r < repeats.length; r++) {
      Type type = repeats[r] instanceof Variable variable ? variable.getData() : repeats[r];
      boolean flat = type instanceof Primitive && Terser.numComponents(repeats[r]) > 1;
      if (flat)
        out.println(name + "-" + field + "[" + (r + 1) + "]\t");
      for (int c = 1; c <= Terser.numComponents(repeats[r]); c++)
        for (int s = 1; s <= (flat && c == 1 ? 1 : Terser.numSubComponents(repeats[r], c)); s++) {
          String value = Terser.getPrimitive(repeats[r], c, s).getValue();
          if (value != null && !value.isEmpty())
            out.println(name + "-" + field + "[" + (r + 1) + "]." + c + "." + s + "\t"
                + value.replace("\\", "\\\\").replace("\r", "\\r").replace("\n", "\\n"));
        }
    }
  }

  static void print(Group group, Map<String, Integer> counts) throws Exception {
    for (String name : group.getNames())
      for (Structure child : group.getAll(name))
        if (child instanceof Group inner) {
          print(inner, counts);
        } else if (child instanceof Segment segment) {
          String id = segment.getName().replace("CON_", "CON");
          String path = id + "[" + counts.merge(id, 1, Integer::sum) + "]";
          for (int field = 1; field <= segment.numFields(); field++)
            printField(segment, path, field);
        }
  }

  /** Prints “file NAME”, then for each message “refused” or “message”, and a line for each value. */
  static void read(Path corpus) throws Exception {
    for (String row : Files.readAllLines(corpus.resolve("MANIFEST.tsv"))) {
      String name = row.split("\t")[0];
      if (!name.startsWith("hl7v2"))
        continue;
      out.println("file\t" + name);
      for (String text : split(decode(Files.readAllBytes(corpus.resolve(name))))) {
        Message message;
        try {
          message = parser.parse(text);
        } catch (Exception e) {
          out.println("refused\t" + String.valueOf(e.getMessage()).replaceAll("\\s", " "));
          continue;
        }
        out.println("message\t");
        print(message, new HashMap<>());
      }
    }
  }

  /** Nanoseconds of this thread's processor time for each message, over half a second. */
  static long timeRound(String text) throws Exception {
    var threads = ManagementFactory.getThreadMXBean();
    long start = threads.getCurrentThreadCpuTime(), count = 0;
    for (; threads.getCurrentThreadCpuTime() - start < 500_000_000; count += 100)
      for (int i = 0; i < 100; i++) {
        Terser terser = new Terser(parser.parse(text));
        for (String path : List.of("/MSH-9-1", "/MSH-10", "/PID-3-1", "/PID-5-1", "/PV1-2"))
          Objects.requireNonNull(terser.get(path));
      }
    return (threads.getCurrentThreadCpuTime() - start) / count;
  }

  public static void main(String[] arguments) throws Exception {
    if (arguments[0].equals("read")) {
      read(Path.of(arguments[1]));
    } else {
      // The best round is HAPI when it has warmed up.
      String text = Files.readString(Path.of(arguments[1]));
      long best = Long.MAX_VALUE;
      for (int round = 0; round < 30; round++)
        best = Math.min(best, timeRound(text));
      out.println(best);
    }
    out.flush();
  }
}
