// Draws the page and connects its controls.

function drawSummary() {
  const cells = events.flatMap((event) => event.cells);
  const filled = cells.filter((cell) => cell.values.length).length;
  const documents = new Set(events.flatMap((event) => event.documents.map(([, , , id]) => id)));
  byId("summary").textContent =
    `${plural(events.length, "event")} from ${plural(documents.size, "document")}` +
    ` · ${digits(filled)} of ${plural(cells.length, "cell")} filled`;
  if (run.total > events.length) {
    notify(`This page holds the first ${digits(events.length)} of ${plural(run.total, "event")}. All of them are in events.csv.`);
  }
}

function drawSaveButton() {
  byId("save").disabled = !marks.size && !unsaved;
  byId("save").textContent = marks.size ? `Save ${plural(marks.size, "correction")}` : "Save corrections";
}

function connectViews() {
  const buttons = [...document.querySelectorAll("[data-view]")];
  for (const chosen of buttons) {
    chosen.addEventListener("click", () => {
      for (const button of buttons) {
        button.setAttribute("aria-pressed", button === chosen);
        byId(button.dataset.view).hidden = button !== chosen;
      }
    });
  }
  buttons.at(-1).hidden = !run.notes.length;
  buttons.at(-1).append(el("span", { class: "tag" }, digits(run.notes.length)));
  const notes = run.notes.map((note) => el("li", {}, capital(note)));
  replace(byId("notes"), el("h2", {}, "Notes from the run"), el("ul", {}, notes));
}

function switchTheme() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.style.colorScheme = (root.style.colorScheme || system) === "dark" ? "light" : "dark";
}

function pageKey(press) {
  if (press.key === "Escape" && press.target !== byId("search")) closeDetail();
  if (press.key === "/" && !press.target.matches("input")) {
    press.preventDefault();
    byId("search").focus();
  }
}

const example = run.slots.find((slot) => slot.count);
byId("search").placeholder = `Filter by any word${example ? `, or ${example.name}>10` : ", or column:word"}`;
byId("search").addEventListener("input", refilter);
byId("show").addEventListener("change", refilter);
byId("previous").addEventListener("click", () => moveTo(pageStart() - PAGE, view.column));
byId("next").addEventListener("click", () => moveTo(pageStart() + PAGE, view.column));
byId("table").tBodies[0].addEventListener("click", tableClick);
byId("table").tBodies[0].addEventListener("keydown", tableKey);
byId("theme").addEventListener("click", switchTheme);
byId("save").addEventListener("click", saveMarks);
document.addEventListener("keydown", pageKey);
document.addEventListener("marked", () => {
  redrawRow();
  redrawDetail();
  drawSaveButton();
});
addEventListener("beforeunload", (leaving) => unsaved && leaving.preventDefault());

loadMarks();
connectViews();
drawSummary();
drawSaveButton();
drawHead();
refilter();
drawAccuracy();
