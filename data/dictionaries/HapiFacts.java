import ca.uhn.hl7v2.model.*;
import ca.uhn.hl7v2.model.primitive.ID;
import ca.uhn.hl7v2.model.primitive.IS;
import java.lang.reflect.Method;
import java.util.*;
import java.util.jar.JarFile;

/** Prints JSON in the shape of the npm package hl7-dictionary: version 2.8, the structures of 2.6, and all events. */
public class HapiFacts {
  static final Map<String, String> segments = new TreeMap<>(), types = new TreeMap<>();

  static String object(Map<String, String> members) {
    StringJoiner out = new StringJoiner(",", "{", "}");
    members.forEach((name, value) -> out.add("\"" + name + "\":" + value));
    return out.toString();
  }

  /** The class of the CON segment is CON_, since Windows reserves that file name. */
  static String idOf(Structure structure) {
    return structure.getName().replaceFirst("_$", "");
  }

  static String item(String title, Type type, boolean required, int most, int length) {
    int table = type instanceof ID id ? id.getTable() : type instanceof IS is ? is.getTable() : 0;
    if (type instanceof Composite composite && !types.containsKey(type.getName()))
      addType(composite);
    return "{\"desc\":\"%s\",\"datatype\":\"%s\",\"opt\":%d,\"rep\":%d,\"len\":%d,\"table\":%d}".formatted(
        title.replace("\"", ""), type instanceof Varies ? "VARIES" : type.getName(), required ? 2 : 1, most, length, table);
  }

  /** A component's name is only in that of its getter, such as getXpn1_FamilyName. */
  static void addType(Composite type) {
    List<String> items = new ArrayList<>();
    for (Type component : type.getComponents()) {
      String prefix = "(?i)get" + type.getName() + (items.size() + 1) + "_";
      String name = Arrays.stream(type.getClass().getMethods()).map(Method::getName)
          .filter(getter -> getter.matches(prefix + ".*")).findFirst().orElse("").replaceFirst(prefix, "");
      items.add(item(name.replaceAll("(?<=[a-z])(?=[A-Z])", " "), component, false, 1, 0));
    }
    types.put(type.getName(), "{\"subfields\":" + items + "}");
  }

  static void addSegment(Segment segment) throws Exception {
    List<String> items = new ArrayList<>();
    for (int n = 1; n <= segment.numFields(); n++)
      items.add(item(segment.getNames()[n - 1], segment.getField(n, 0), segment.isRequired(n),
          segment.getMaxCardinality(n), segment.getLength(n)));
    segments.put(idOf(segment), "{\"fields\":" + items + "}");
  }

  static List<String> children(Group group) throws Exception {
    List<String> nodes = new ArrayList<>();
    for (String name : group.getNames()) {
      Structure child = group.get(name);
      if (child instanceof Segment segment && group.getClass().getName().contains(".v28.")
          && !segments.containsKey(idOf(child)))
        addSegment(segment);
      nodes.add("{\"name\":\"%s\",\"min\":%d,\"max\":%d,\"choice\":%b,\"children\":%s}".formatted(idOf(child),
          group.isRequired(name) ? 1 : 0, group.isRepeating(name) ? 0 : 1, group.isChoiceElement(name),
          child instanceof Group inner ? children(inner) : null));
    }
    return nodes;
  }

  public static void main(String[] arguments) throws Exception {
    Map<String, String> messages = new TreeMap<>(), messages26 = new TreeMap<>(), events = new TreeMap<>();
    for (String path : System.getProperty("java.class.path").split(":"))
      try (JarFile jar = new JarFile(path)) {
        for (var entry : Collections.list(jar.entries())) {
          String name = entry.getName().replaceFirst("\\.[a-z]+$", ""), stem = name.replaceFirst(".*/", "");
          if (name.matches(".*/v2[68]/message/\\w+")) {
            Group message = (Group) Class.forName(name.replace('/', '.')).getConstructor().newInstance();
            (name.contains("/v28/") ? messages : messages26)
                .put(stem, "{\"segments\":{\"segments\":" + children(message) + "}}");
          } else if (name.matches(".*/eventmap/.+")) {
            Properties properties = new Properties();
            properties.load(jar.getInputStream(entry));
            Map<String, String> map = new TreeMap<>();
            properties.forEach((event, structure) -> map.put((String) event, "\"" + structure.toString().trim() + "\""));
            events.put(stem, object(map));
          }
        }
      }
    System.out.println(object(Map.of("segments", object(segments), "fields", object(types),
        "messages", object(messages), "messages26", object(messages26), "events", object(events))));
  }
}
