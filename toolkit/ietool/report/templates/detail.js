// The panel beside the table: a value's sentences, rivals and earlier values, and its marks.

const SOURCES = {
  derived: "Derived, not stated: the sentences show what it rests on.",
  default: "The default that the spec declares.",
  manual: "Given by the table or by a correction.",
};

function openDetail() {
  byId("detail").hidden = false;
  drawDetail();
  focusActive();
}

function closeDetail() {
  byId("detail").hidden = true;
  focusActive();
}

function byline([headline, date, url, id]) {
  const name = el("bdi", {}, headline || id);
  const link = { href: url, target: "_blank", rel: "noopener noreferrer" };
  return [/^https?:\/\//i.test(url) ? el("a", link, name) : name, date && el("time", {}, date)];
}

// Offsets count characters, where JavaScript's strings count UTF-16 units.
function quotation(event, [document, sentence, start, end]) {
  const letters = Array.from(event.sentences[sentence]);
  const part = (from, to) => letters.slice(from, to).join("");
  return el(
    "figure",
    {},
    el("blockquote", { dir: "auto" }, part(0, start), el("mark", {}, part(start, end)), part(end)),
    document >= 0 && el("figcaption", {}, byline(event.documents[document])),
  );
}

const section = (title, items) =>
  items?.length > 0 && el("section", {}, el("h3", {}, title), items);

function markButton(event, slot, value, verdict, words) {
  const attributes = {
    class: verdict,
    "data-control": `${verdict} ${value}`,
    "aria-pressed": verdictOf(event, slot, value) === verdict,
    click: () => toggleMark(event, slot.position, value, verdict),
  };
  return el("button", attributes, words);
}

function card(event, answer, kind, buttons) {
  const { text, confidence, source, link, certainty, rules = [], quotes } = answer;
  const position = link?.latitude != null ? `, at ${link.latitude}, ${link.longitude}` : "";
  const remarks = [
    SOURCES[source],
    link && `Linked to ${link.name} (${link.id})${position}.`,
    certainty && `Certainty ${certainty}, from −3 (denied) to +3 (asserted).`,
  ];
  return el(
    "article",
    { class: kind },
    el(
      "div",
      { class: "headline" },
      el("strong", {}, el("bdi", {}, text)),
      el("span", { class: "confidence" }, meter(confidence), sureness(answer)),
      el("span", { class: "buttons" }, buttons),
    ),
    remarks.filter(Boolean).map((remark) => el("p", { class: "remark" }, remark)),
    quotes.map((quote) => quotation(event, quote)),
    rules.length > 0 &&
      el(
        "details",
        { class: "remark", open: kind === "rival" ? "" : null },
        el("summary", {}, plural(rules.length, "rule")),
        rules.map((rule) => el("p", {}, el("code", {}, rule))),
      ),
  );
}

function correctionForm(event, slot) {
  const input = el("input", {
    id: "typed",
    "data-control": "typed",
    "aria-label": "The right value",
    placeholder: slot.many ? "Add a missing value" : "Type the right value",
    autocomplete: "off",
    required: "",
    pattern: slot.count ? "\\s*((at least|about|up to) )?\\d+\\s*" : slot.many ? ".*\\S.*" : "[^\\|]*[^\\|\\s][^\\|]*",
    title: slot.count ? "A whole number, such as 12 or at least 12" : "One value",
  });
  const submit = (submission) => {
    submission.preventDefault();
    const text = input.value.trim();
    const value = text.toLowerCase() === "none" ? "" : text;
    toggleMark(event, slot.position, value, "right", Boolean(value));
    focusActive();
  };
  const blank = markButton(event, slot, "", "right", "There is none");
  blank.type = "button";
  return el("form", { submit }, input, el("button", {}, slot.many ? "Add" : "Set"), blank);
}

function slotDetail(event, slot) {
  const { values, rivals = [], earlier = [], lost, was } = event.cells[slot.position];
  const judge = (text) => [
    markButton(event, slot, text, "right", "✓ Right"),
    markButton(event, slot, text, "wrong", "✕ Wrong"),
  ];
  const listed = new Set(["", ...[...values, ...rivals].map((answer) => answer.text)]);
  const row = (title, ...rest) => el("div", { class: "headline" }, el("strong", {}, title), rest);
  const own = marksOf(event, slot)
    .filter((mark) => !listed.has(mark.value))
    .map(({ value }) => el("article", {}, row(value, el("span", { class: "buttons" }, judge(value)))));
  const choice = (text) =>
    verdictOf(event, slot, text) === "wrong" ? judge(text) : markButton(event, slot, text, "right", "Use this");
  return [
    values.map((answer) => card(event, answer, "chosen", judge(answer.text))),
    !values.length && el("p", { class: "placeholder" }, lost ? `Blank: ${run.losses[lost]}.` : "Blank."),
    correctionForm(event, slot),
    section("Your values", own),
    section("Earlier values", [
      ...earlier.map(({ text, quote }) => el("article", {}, row(text), quotation(event, quote))),
      ...(was ?? []).map((text) =>
        el("article", {}, row(text || "Blank", el("span", { class: "remark" }, "in the last run"))),
      ),
    ]),
    section("Rivals", rivals.map((rival) => card(event, rival, "rival", choice(rival.text)))),
  ];
}

function drawDetail() {
  const [panel, event, column] = [byId("detail"), view.rows[view.row], columns[view.column]];
  if (!event) panel.hidden = true;
  if (panel.hidden) return;
  const isSlot = view.column >= firstSlot;
  const documents = event.documents.map((document) => el("p", { class: "byline" }, byline(document)));
  replace(
    panel,
    el(
      "div",
      { class: "subject" },
      el("p", {}, [event.id, ...event.keys.filter(Boolean)].join(" · ")),
      el("h2", {}, isSlot ? heading(column.name) : "Event"),
      el("button", { "aria-label": "Close", click: closeDetail }, "✕"),
    ),
    isSlot && slotDetail(event, column),
    section(plural(documents.length, "document"), documents),
    !isSlot && !documents.length && el("p", { class: "placeholder" }, `${capital(run.losses.document)}.`),
  );
  panel.scrollTop = 0;
}

// After a mark, the reader keeps their place in the panel.
function redrawDetail() {
  const [panel, control] = [byId("detail"), document.activeElement.dataset.control];
  const top = panel.scrollTop;
  drawDetail();
  panel.scrollTop = top;
  const controls = [...panel.querySelectorAll("[data-control]")];
  controls.find((element) => element.dataset.control === control)?.focus({ preventScroll: true });
}
