// Prints the rows of hl7.tsv, which README.md describes. derive-hl7 runs it.
'use strict';

const dictionary = require(process.argv[2]);
const hapi = require(process.argv[3]);
const definitions = {...dictionary.definitions, '2.8': hapi};
// The package's structures for 2.6 have optional, repeating groups as required and single.
definitions['2.6'] = {...definitions['2.6'], messages: hapi.messages26};
const versions = Object.keys(definitions);

// Tables that sites and other standards extend, so that a code outside them is no mistake.
const OPEN_TABLES = [3, 76, 203, 291, 354, 396, 440, 834];
// The package has one edition of each table. These are codes of earlier and later versions.
const MORE_CODES = {
  61: 'BCV', 85: 'A B V', 104: '2.7 2.7.1 2.8 2.8.1 2.8.2 2.9', 123: 'M N', 190: 'TM',
  125: 'CE CNE DR EI HD ID IS MA NA NR TS', 200: 'BAD F MSK NAV NB NOUSE REL TEMP', 301: 'CAP CLIA CLIP EUI64 NPI',
};
// Fields that a source has as required in some version, though they are conditional or optional.
const NOT_REQUIRED = ['OBR-27', 'OBX-4', 'ORC-7'];
// Action codes that a source has under table 206.
const OTHER_TABLES = {'PRT-2': 287, 'ROL-2': 287};

const keyOf = title => title.toLowerCase().replace(/[^a-z0-9]/g, '');
const isSegment = name => /^[A-Z][A-Z0-9]{2}$/.test(name);

// Each row, with the numbers of the versions that have it.
const rows = new Map();
function add(version, ...cells) {
  const row = cells.join('\t').trimEnd();
  rows.set(row, (rows.get(row) ?? new Set()).add(versions.indexOf(version)));
}

// Titles that differ only in case and punctuation are spelled as in 2.5.1, or else as they first were.
const spellings = new Map();
function spell(title) {
  if (!spellings.has(keyOf(title)))
    spellings.set(keyOf(title), title.replace(/\s+/g, ' ').trim());
  return spellings.get(keyOf(title));
}

const tableTypes = new Map();
function addItems(version, kind, owner, items) {
  items.forEach((item, i) => {
    // The package has a table's number in the wrong column here and there.
    const repeats = item.rep !== 1 && !(item.table && item.rep === item.table);
    const type = owner === 'OBX' && i === 4 ? 'VARIES' : item.datatype.replace('NULLDT', 'ST');
    // HAPI does not tell conditional from required, so 2.7.1 has to agree.
    const earlier = version === '2.8' && kind === 'F' && definitions['2.7.1'].segments[owner];
    const place = `${owner}-${i + 1}`;
    const required = item.opt === 2 && !NOT_REQUIRED.includes(place) && (!earlier || earlier.fields[i]?.opt === 2);
    add(version, kind, owner, i + 1, spell(item.desc), type, required ? 'y' : '', repeats ? 'y' : '',
        OTHER_TABLES[place] ?? (item.table || ''), item.len || '');
    if (item.table && version >= '2.5' && version < '2.8')
      tableTypes.set(item.table, (tableTypes.get(item.table) ?? new Set()).add(type));
  });
}

// HAPI marks the alternatives of a choice, and the package nests them.
function joinChoices(nodes) {
  const joined = [];
  for (const node of nodes) {
    if (node.compounds)
      joined.push({names: node.compounds.map(one => one.name), min: joined.length ? node.min : 1, max: joined.length ? node.max : 1});
    else if (node.choice && !node.children && joined.at(-1)?.choice && !joined.at(-1).children)
      joined.at(-1).names.push(node.name);
    else
      joined.push({...node, names: [node.name], min: node.choice && node.children ? 0 : node.min});
  }
  return joined;
}

function grammar(nodes) {
  return joinChoices(nodes).map(node => {
    const mark = node.max === 1 ? (node.min ? '' : '?') : (node.min ? '+' : '*');
    const body = node.children ? grammar(node.children) : node.names.filter(isSegment).join('|');
    return body && (node.children ? `(${body})` : body) + mark;
  }).filter(Boolean).join(' ');
}

function addVersion(version) {
  const {segments, fields, messages} = definitions[version];
  for (const [id, segment] of Object.entries(segments).filter(([id]) => isSegment(id))) {
    const title = (definitions['2.7.1'].segments[id] ?? segment).desc;
    add(version, 'S', id, spell(title ?? '').replace(/ segment$/i, ''));
    addItems(version, 'F', id, segment.fields);
  }
  for (const [name, type] of Object.entries(fields))
    addItems(version, 'C', name, type.subfields);

  const events = Object.entries(hapi.events[version] ?? hapi.events['2.7']).filter(([, name]) => messages[name]);
  for (const [event, name] of events.filter(([event, name]) => event !== name && !messages[event]))
    add(version, 'E', event, name);
  const seen = new Map();
  for (const name of Object.keys(messages).sort()) {
    // Up to 2.4 an observation's OBX is optional. Making the group optional instead gives it a head.
    const text = grammar(messages[name].segments.segments).replace(/\(OBX\? NTE\*\)[+*]/g, '(OBX NTE*)*');
    if (seen.has(text)) {
      add(version, 'E', name, seen.get(text));
    } else if (text.startsWith('MSH')) {
      add(version, 'M', name, text);
      seen.set(text, name);
    }
  }
}

new Set(['2.5.1', ...versions]).forEach(addVersion);
for (const [number, types] of tableTypes) {
  if (!types.has('ID') || types.has('IS') || OPEN_TABLES.includes(number) || !dictionary.tables[number])
    continue;
  const codes = [...Object.keys(dictionary.tables[number].values), ...MORE_CODES[number]?.split(' ') ?? []];
  versions.forEach(version => add(version, 'T', number, ...new Set(codes)));
}

const order = new Intl.Collator('en', {numeric: true}).compare;
for (const row of [...rows.keys()].sort(order)) {
  const has = rows.get(row);
  for (const first of versions.keys()) {
    if (!has.has(first) || has.has(first - 1))
      continue;
    let last = first;
    while (has.has(last + 1))
      last++;
    console.log(`${versions[first]}\t${versions[last]}\t${row}`);
  }
}
