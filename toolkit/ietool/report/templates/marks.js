// The reader's verdicts on values, and the corrections file that holds them.

// By event and slot: a list of {value, verdict, typed, names}. The value "" stands for a blank.
const carried = new Map();
const marks = new Map();
const draftKey = `ietool ${location.pathname} ${run.domain}`;
let unsaved = false;

const markKey = (id, slot) => JSON.stringify([id, slot]);
const marksOf = (event, slot) => marks.get(markKey(event.id, slot.name)) ?? [];
const accepted = (mark) => mark.verdict !== "wrong";

function verdictOf(event, slot, value) {
  const mark = marksOf(event, slot).find((mark) => mark.value === value);
  return mark && (accepted(mark) ? "right" : "wrong");
}

function setMarks(key, list) {
  if (list.length) marks.set(key, list);
  else marks.delete(key);
}

// A draft outlives later runs, but gives way on any cell whose corrections have changed since.
function loadMarks() {
  for (const [id, slot, text, verdict] of run.verdicts) {
    const [key, [value, ...names]] = [markKey(id, slot), text.split(" ~ ")];
    carried.set(key, [...(carried.get(key) ?? []), { value, verdict, names }]);
    marks.set(key, carried.get(key));
  }
  const draft = withStorage((storage) => JSON.parse(storage.getItem(draftKey)));
  for (const [key, basis, list] of draft ?? []) {
    if (basis === basisOf(key)) setMarks(key, list);
  }
}

const basisOf = (key) => JSON.stringify(carried.get(key) ?? []);

function keepDraft() {
  const keys = [...new Set([...carried.keys(), ...marks.keys()])];
  const edited = keys.filter((key) => marks.get(key) !== carried.get(key));
  const draft = edited.map((key) => [key, basisOf(key), marks.get(key) ?? []]);
  withStorage((storage) => storage.setItem(draftKey, JSON.stringify(draft)));
}

// Browsers may deny storage to a local file. The page then only warns before it closes.
function withStorage(action) {
  try {
    return action(localStorage);
  } catch {
    return null;
  }
}

// Giving a value the verdict that it already has takes the mark off.
function toggleMark(event, position, value, verdict, typed = false) {
  const slot = run.slots[position];
  let list = marksOf(event, slot).filter((mark) => mark.value !== value);
  if (typed || verdictOf(event, slot, value) !== verdict) {
    const filled = event.cells[position].values.map((answer) => answer.text);
    const compatible = (other) =>
      slot.many ? value && other : !slot.count && filled.includes(value) && filled.includes(other);
    if (verdict === "right") {
      list = list.filter((mark) => !accepted(mark) || compatible(mark.value));
    }
    list.push({ value, verdict, typed });
  }
  setMarks(markKey(event.id, slot.name), list);
  keepDraft();
  unsaved = true;
  document.dispatchEvent(new CustomEvent("marked"));
}

// Whether the marks take a filled value out of the table.
function struck(event, slot, value) {
  const verdict = verdictOf(event, slot, value);
  const closes = (mark) => accepted(mark) && (!slot.many || !mark.value || mark.verdict === "only");
  return verdict ? verdict === "wrong" : marksOf(event, slot).some(closes);
}

function correctionRows() {
  const rows = [["id", "slot", "value", "verdict", "correction", "filled", "exact"]];
  const add = (id, slot, value, verdict, correction = "") =>
    rows.push([id, slot, value, verdict, correction, value, JSON.stringify([id, slot, value, verdict])]);
  const known = new Map(events.map((event) => [event.id, event]));
  for (const [key, list] of marks) {
    const [id, name] = JSON.parse(key);
    for (const { value, verdict, typed, names = [] } of list) {
      if (typed) add(id, name, "", "", value);
      else add(id, name, [value, ...names].join(" ~ "), verdict);
    }
    // Unmarked values are listed too: a slot is learned from only once all of its values are judged.
    const position = run.slots.findIndex((slot) => slot.name === name);
    for (const { text } of known.get(id)?.cells[position]?.values ?? []) {
      if (!list.some((mark) => mark.value === text)) add(id, name, text, "");
    }
  }
  return rows;
}

function csvCell(text) {
  const formula = /^'*(\s*[=+\-@]|[\t\r])/.test(text) && !/^-\d+(\.\d+)?( [\p{L}\w°/]+)?$/u.test(text);
  return `"${formula ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

function saveMarks() {
  const lines = correctionRows().map((row) => `${row.map(csvCell).join(",")}\r\n`);
  const url = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  const name = run.corrections?.endsWith(".csv") ? run.corrections : "corrections.csv";
  el("a", { href: url, download: name }).click();
  unsaved = false;
  notify(
    `Saved ${name} to your downloads. `,
    name === run.corrections
      ? "It holds the earlier corrections too: put it in their place and run again."
      : ["Put it beside the spec, add ", el("code", {}, `corrections "${name}"`), " and run again."],
  );
}
