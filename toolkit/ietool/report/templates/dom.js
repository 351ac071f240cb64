// The page's data, and ways to build elements that never read a string as markup.
"use strict";

const byId = (id) => document.getElementById(id);
const run = JSON.parse(byId("run-data").textContent);
const events = JSON.parse(byId("event-data").textContent);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

const el = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function replace(element, ...children) {
  element.replaceChildren();
  fill(element, {}, children);
}

const digits = (number) => number.toLocaleString("en");
const percent = (share) => `${Math.round(share * 100)}%`;
const plural = (number, noun) => `${digits(number)} ${noun}${number === 1 ? "" : "s"}`;
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const heading = (name) => capital(name.replaceAll("_", " "));
const band = (confidence) =>
  confidence >= 0.8 ? "sure" : confidence >= 0.5 ? "likely" : "doubtful";

// No model is certain, so rounding must not make it look so.
const sureness = ({ confidence, source }) =>
  percent(source === "manual" ? 1 : Math.min(confidence, 0.99));

const meter = (confidence) =>
  el("i", { class: `meter ${band(confidence)}`, style: `--share: ${percent(confidence)}` });

function notify(...parts) {
  replace(byId("notice"), parts);
  byId("notice").hidden = false;
}
