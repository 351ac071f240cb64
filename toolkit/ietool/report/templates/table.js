// The table of events: filtering, sorting, paging and moving about with the keyboard.

const PAGE = 100;
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
const columns = [
  { name: "id", texts: (event) => [event.id] },
  ...run.keys.map((name, key) => ({ name, texts: (event) => [event.keys[key]].filter(Boolean) })),
  ...run.slots.map((slot, position) => ({
    ...slot,
    position,
    texts: (event) => event.cells[position].values.map((answer) => answer.text),
  })),
];
const firstSlot = columns.length - run.slots.length;
const view = { rows: events, row: 0, column: firstSlot, sort: null, descending: false };

const SHOWN = {
  all: () => true,
  doubtful: (event) => event.cells.some((c) => c.values.some((a) => band(a.confidence) === "doubtful")),
  blank: (event) => event.cells.some((cell) => !cell.values.length),
  changed: (event) => event.new || event.cells.some((cell) => cell.was),
  marked: (event) => run.slots.some((slot) => marksOf(event, slot).length),
};
const COMPARISONS = {
  "<": (order) => order < 0,
  "<=": (order) => order <= 0,
  "=": (order) => order === 0,
  ">=": (order) => order >= 0,
  ">": (order) => order > 0,
};

const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

// A value with its amount, if it is one: "at least 1200" and "1200 USD" both have 1200.
function sortable(text) {
  const amount = /^(?:at least |about |up to )?(-?\d+(?:\.\d+)?)(?: \S+)?$/.exec(text);
  return { text, amount: amount && Number(amount[1]) };
}

function compare(a, b) {
  if (a.amount !== null && b.amount !== null) return a.amount - b.amount;
  return collator.compare(a.text, b.text);
}

// A term is a word to find anywhere in the row, `column:word`, or a comparison such as `column>10`.
function filterFor(term) {
  const [, name, operator, operand] = /^(\w+)(:|<=|>=|<|>|=)(.*)$/.exec(term) ?? [];
  const column = columns.find((column) => fold(column.name) === name);
  if (!column) {
    const words = (event) => fold(columns.flatMap((column) => column.texts(event)).join("\n"));
    return (event) => (event.words ??= words(event)).includes(term);
  }
  const bound = sortable(operand);
  const passes = (text) =>
    operator === ":" || !operand
      ? fold(text).includes(operand)
      : COMPARISONS[operator](compare(sortable(text), bound));
  return (event) => column.texts(event).some(passes);
}

// Blanks go last in both directions.
function sorted(rows) {
  const keyed = rows.map((event) => ({ event, ...sortable(view.sort.texts(event)[0] ?? "") }));
  keyed.sort((a, b) => !a.text - !b.text || (view.descending ? compare(b, a) : compare(a, b)));
  return keyed.map(({ event }) => event);
}

function refilter() {
  const query = fold(byId("search").value).replace(/\s*(<=|>=|[:<>=])\s*/g, (found, operator, at, all) =>
    columns.some(({ name }) => all.slice(0, at).endsWith(fold(name))) ? operator : found,
  );
  const filters = [SHOWN[byId("show").value], ...query.split(/\s+/).filter(Boolean).map(filterFor)];
  const rows = events.filter((event) => filters.every((passes) => passes(event)));
  Object.assign(view, { rows: view.sort ? sorted(rows) : rows, row: 0 });
  drawPage();
  drawDetail();
}

function drawHead() {
  const cells = columns.map((column) => {
    const click = () => {
      Object.assign(view, { sort: column, descending: view.sort === column && !view.descending });
      cells.forEach((other) => other.removeAttribute("aria-sort"));
      cell.setAttribute("aria-sort", view.descending ? "descending" : "ascending");
      refilter();
    };
    const attributes = { scope: "col", class: column.count ? "count" : null };
    const cell = el("th", attributes, el("button", { click }, heading(column.name)));
    return cell;
  });
  replace(byId("table").tHead, el("tr", {}, cells));
}

function slotCell(event, slot) {
  const cell = event.cells[slot.position];
  const filled = cell.values.map(({ text, confidence, source }) => {
    const mark = struck(event, slot, text) ? "wrong" : verdictOf(event, slot, text);
    const title = source === "manual" ? SOURCES.manual : `${text}: ${sureness({ confidence })} confident`;
    return el("span", { class: `value ${mark ?? ""}`, title }, el("bdi", {}, text), meter(confidence));
  });
  const added = marksOf(event, slot)
    .filter((mark) => accepted(mark) && !cell.values.some(({ text }) => text === mark.value))
    .map((mark) => el("span", { class: "value right" }, el("bdi", {}, mark.value || "none")));
  return [
    cell.was && el("i", { class: "dot", title: "Changed since the last run" }),
    filled.length + added.length ? [filled, added] : el("span", { class: "blank" }, "–"),
  ];
}

function drawRow(event) {
  const cells = columns.map((column, index) => {
    const attributes = { tabindex: -1, class: index < firstSlot ? "key" : column.count ? "count" : null };
    if (index >= firstSlot) return el("td", attributes, slotCell(event, column));
    const badge = !index && event.new && el("span", { class: "tag" }, "new");
    return el("td", attributes, el("bdi", {}, column.texts(event)), badge);
  });
  return el("tr", {}, cells);
}

const pageStart = () => view.row - (view.row % PAGE);
const activeCell = () => byId("table").tBodies[0].rows[view.row % PAGE]?.cells[view.column];

function drawPage() {
  const [start, total] = [pageStart(), view.rows.length];
  const end = Math.min(start + PAGE, total);
  replace(byId("table").tBodies[0], view.rows.slice(start, end).map(drawRow));
  byId("range").textContent =
    total > PAGE ? `${digits(start + 1)}–${digits(end)} of ${digits(total)}` : plural(total, "event");
  byId("previous").disabled = start === 0;
  byId("next").disabled = end === total;
  byId("previous").hidden = byId("next").hidden = total <= PAGE;
  byId("empty").hidden = total > 0;
  showActive(true);
}

function showActive(active) {
  activeCell()?.setAttribute("tabindex", active ? 0 : -1);
  activeCell()?.setAttribute("aria-selected", active);
}

function redrawRow() {
  activeCell().parentElement.replaceWith(drawRow(view.rows[view.row]));
  showActive(true);
}

function focusActive() {
  activeCell()?.focus({ preventScroll: true });
  activeCell()?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function moveTo(row, column) {
  const clamp = (index, length) => Math.max(0, Math.min(index, length - 1));
  const start = pageStart();
  showActive(false);
  Object.assign(view, { row: clamp(row, view.rows.length), column: clamp(column, columns.length) });
  if (pageStart() === start) showActive(true);
  else drawPage();
  drawDetail();
  focusActive();
}

function tableKey(press) {
  if (press.ctrlKey || press.metaKey || press.altKey) return;
  const move = (rows, across) => () => moveTo(view.row + rows, view.column + across);
  const action = {
    arrowup: move(-1, 0),
    arrowdown: move(1, 0),
    arrowleft: move(0, -1),
    arrowright: move(0, 1),
    pageup: move(-PAGE, 0),
    pagedown: move(PAGE, 0),
    home: move(0, -Infinity),
    end: move(0, Infinity),
    enter: openDetail,
    " ": openDetail,
    r: () => markActive("right"),
    w: () => markActive("wrong"),
    e: () => {
      openDetail();
      byId("typed")?.focus();
    },
  }[press.key.toLowerCase()];
  if (!action) return;
  press.preventDefault();
  action();
}

// Marks every value in the cell. Only a value can be wrong; a blank can be right.
function markActive(verdict) {
  if (view.column < firstSlot) return;
  const [event, slot] = [view.rows[view.row], columns[view.column]];
  const values = slot.texts(event);
  if (!values.length && verdict === "right") values.push("");
  const pending = values.filter((value) => verdictOf(event, slot, value) !== verdict);
  for (const value of pending.length ? pending : values) toggleMark(event, slot.position, value, verdict);
  focusActive();
}

function tableClick(click) {
  const cell = click.target.closest("td");
  if (!cell) return;
  byId("detail").hidden = false;
  moveTo(pageStart() + cell.parentElement.sectionRowIndex, cell.cellIndex);
}
