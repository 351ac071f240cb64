// The accuracy view: scores by slot, with plots of precision against recall and of calibration.

const PLOT = { left: 44, top: 10, side: 170 };
const plotX = (share) => PLOT.left + share * PLOT.side;
const plotY = (share) => PLOT.top + (1 - share) * PLOT.side;
const trace = (points, name) =>
  svg("polyline", { class: name, points: points.map(([x, y]) => `${plotX(x)},${plotY(y)}`).join(" ") });
const spot = (x, y, radius, name, title) =>
  svg("circle", { class: name, cx: plotX(x), cy: plotY(y), r: radius }, svg("title", {}, title));

function plot(label, across, up, ...shapes) {
  const caption = (x, y, anchor, text, transform) =>
    svg("text", { x, y, "text-anchor": anchor, transform }, text);
  const grid = [0, 0.25, 0.5, 0.75, 1].map((at) => [
    trace([[0, at], [1, at]], "grid"),
    trace([[at, 0], [at, 1]], "grid"),
  ]);
  const ticks = [0, 0.5, 1].map((at) => [
    caption(plotX(at), plotY(0) + 15, "middle", percent(at)),
    caption(plotX(0) - 6, plotY(at) + 3, "end", percent(at)),
  ]);
  return svg(
    "svg",
    { viewBox: "0 0 232 216", role: "img", "aria-label": label },
    grid,
    ticks,
    caption(plotX(0.5), plotY(0) + 31, "middle", across),
    caption(-plotY(0.5), 10, "middle", up, "rotate(-90)"),
    shapes,
  );
}

function curvePlot({ name, curve }) {
  const spots = curve.map(({ threshold, precision, recall }, index) => {
    const title = `From ${percent(threshold)} confidence: precision ${percent(precision)}, recall ${percent(recall)}`;
    return spot(recall, precision, 3.5, index === curve.length - 1 ? "spot" : "spot faint", title);
  });
  const line = trace(curve.map(({ recall, precision }) => [recall, precision]), "curve");
  return plot(`Precision against recall for ${name}`, "Recall", "Precision", line, spots);
}

function calibrationPlot({ name, bins }) {
  const largest = Math.max(...bins.map((bin) => bin.count));
  const spots = bins.map(({ confidence, accuracy, count }) => {
    const title = `${plural(count, "value")} at about ${percent(confidence)}: ${percent(accuracy)} right`;
    return spot(confidence, accuracy, 2.5 + 5 * Math.sqrt(count / largest), "spot", title);
  });
  const ideal = trace([[0, 0], [1, 1]], "ideal");
  return plot(`Calibration for ${name}`, "Confidence", "Share right", ideal, spots);
}

function scoreCard(score) {
  const figure = (name, share) => el("div", {}, el("dd", {}, percent(share)), el("dt", {}, name));
  return el(
    "article",
    { class: "score" },
    el("h3", {}, heading(score.name), el("small", {}, `${digits(score.known)} known, ${digits(score.given)} given`)),
    score.given
      ? [
          el(
            "dl",
            {},
            figure("precision", score.precision),
            figure("recall", score.recall),
            figure("F1", score.f1),
            figure("calibration error", score.error),
          ),
          el("div", { class: "plots" }, curvePlot(score), calibrationPlot(score)),
        ]
      : el("p", { class: "placeholder" }, "No value was given where the table knows one."),
  );
}

function drawAccuracy() {
  if (!run.accuracy) {
    const words = "These rows were not scored, because the table holds no known values for them.";
    return replace(byId("accuracy"), el("p", { class: "placeholder" }, words));
  }
  const { method, events, scores } = run.accuracy;
  replace(
    byId("accuracy"),
    el("h2", {}, `Checked against ${plural(events, "known event")} (${method})`),
    el(
      "p",
      {},
      "Precision is the share of given values that are right; recall is the share of known values found. ",
      "Each curve shows the trade as less confident values are let in. ",
      "Where confidence can be taken at its word, the dots lie on the diagonal; larger dots hold more values.",
    ),
    el("div", { class: "scores" }, scores.map(scoreCard)),
  );
}
