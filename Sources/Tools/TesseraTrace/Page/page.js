// Shows the entries at the end of this file. All their text goes in through textContent, so it stays text.
"use strict";

/** @typedef {{tag: string, name?: string, value?: string, children?: TLV[]}} TLV */
/** @typedef {{kind: string, text: string, data?: string, status?: string, tlv?: TLV[], isFailure?: boolean, interface?: string, channel?: number, source?: string, milliseconds?: number, output?: string[]}} Entry */
/** @typedef {{entries: Entry[], number?: number, applet?: string, search?: string}} Row One exchange, or one event. */

// A page of rows keeps the document small, however long the trace is.
const PAGE_SIZE = 250;

/** @type {Record<string, string>} */
const PURPOSES = {
  "SELECT PPSE": "Which payment applications are there?",
  "GET PROCESSING OPTIONS": "Start a payment",
  "READ RECORD": "Read the card's details",
  "GENERATE AC": "Sign this payment for the issuer",
  VERIFY: "Check the PIN",
  "GENERAL AUTHENTICATE": "Prove a key",
  AuthenticateAES: "Start proving a shared key",
  GetValue: "Read the purse",
  Debit: "Take from the purse",
  WriteRecord: "Add to the log",
  CommitTransaction: "Make it all permanent",
};
const FACTS = ["AID", "label", "PAN", "expiry date", "cardholder name", "ATC", "cryptogram"];

/** @param {string} id */
const byID = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @param {string} tag @param {string} classes @param {(Node | string)[]} children @returns {HTMLElement} */
function make(tag, classes, ...children) {
  const element = document.createElement(tag);
  element.className = classes;
  element.append(...children);
  return element;
}

/** Groups each command with all up to its response, and runs of an applet's events outside commands.
 * @param {Entry[]} entries @returns {Row[]} */
function group(entries) {
  /** @type {Row[]} */
  const rows = [];
  /** @type {Record<string, string | undefined>} */
  const selected = {};
  let [count, isOpen] = [0, false];
  for (const entry of entries) {
    const last = rows[rows.length - 1];
    const isApplets = entry.source !== undefined && entry.kind !== "phone";
    if (entry.kind === "command") {
      rows.push({ entries: [entry], number: ++count, applet: selected[`${entry.interface} channel ${entry.channel}`] });
      isOpen = true;
    } else if (isOpen && (isApplets || entry.kind === "response" || entry.kind === "power")) {
      last.entries.push(entry);
      if (isApplets) last.applet = entry.source;
      isOpen = isApplets;
    } else if (isApplets && last && !last.number && last.applet === entry.source) {
      last.entries.push(entry);
    } else {
      rows.push({ entries: [entry], applet: isApplets ? entry.source : undefined });
    }
    const selection = entry.kind === "selection" && /(de)?selected on (\w+ channel \d+)/.exec(entry.text);
    if (selection) selected[selection[2]] = selection[1] ? undefined : entry.source;
  }
  return rows;
}

/** @param {TLV[] | undefined} nodes @returns {TLV[]} */
const flatten = (nodes) => (nodes || []).flatMap((node) => [node, ...flatten(node.children)]);

/** The value as text, if it reads as text.
 * @param {string} hex @returns {string | undefined} */
function asText(hex) {
  const isText = hex.length >= 8 && /^(?:[2-6][0-9A-F]|7[0-9A-E])+$/.test(hex);
  return isText ? hex.replace(/../g, (byte) => String.fromCharCode(parseInt(byte, 16))) : undefined;
}

/** @param {TLV} node @returns {HTMLElement} */
function tree(node) {
  const head = [make("code", "", node.tag), make("span", "faint", ` ${node.name || ""} `)];
  if (!node.children) {
    const text = asText(node.value || "");
    return make("div", "leaf", ...head, make("code", "", node.value || "", text ? ` "${text}"` : ""));
  }
  const element = make("details", "tree", make("summary", "", ...head), ...node.children.map(tree));
  element.setAttribute("open", "");
  return element;
}

/** @param {Entry} entry @returns {HTMLElement} */
const line = (entry) => make("div", entry.kind + (entry.isFailure ? " failure" : ""), entry.text);

/** @param {Row} row @returns {HTMLElement} */
function detail(row) {
  const panels = row.entries.filter((entry) => entry.kind === "command" || entry.kind === "response").map((entry) => {
    const title = entry.interface ? `Command, ${entry.interface} channel ${entry.channel || 0}` : "Response";
    const bytes = make("div", "hex", `${entry.data} ${entry.status || ""}`);
    return make("div", "", make("h3", "", title), bytes, ...(entry.tlv || []).map(tree));
  });
  const events = row.entries.filter((entry) => entry.source !== undefined).map((entry) => {
    const isCut = entry.data !== undefined && entry.data.length > 80 && !entry.data.startsWith("XX");
    const more = isCut ? [entry.data || ""] : entry.output || [];
    return make("div", "", make("span", "faint", `${entry.source}`), line(entry), ...more.map((text) => make("div", "hex", text)));
  });
  if (events.length) panels.push(make("div", "", make("h3", "", "In the card"), ...events.slice(0, 1000)));
  return make("div", "detail", ...panels);
}

/** What the card did, in brief.
 * @param {Row} row @returns {(Node | string)[]} */
function answer(row) {
  const response = row.entries.find((entry) => entry.kind === "response");
  const head = make("div", "", make("b", "", row.applet ? `${row.applet} ` : ""));
  if (response) head.append(make("span", response.isFailure ? "status failure" : "status", `← ${response.status} ${response.text}`));
  const facts = flatten(response?.tlv).filter((node) => node.value && FACTS.includes(node.name || "")).slice(0, 6).map((node) => {
    const value = /label|name/.test(node.name || "") ? asText(node.value || "") : undefined;
    return make("span", "fact", make("span", "faint", `${node.name} `), make("code", "", value || (node.value || "").slice(0, 40)));
  });
  const quiet = row.number ? ["command", "response", "selection", "transaction"] : ["write", "transaction"];
  const events = row.entries.filter((entry) => entry.isFailure ? entry !== response : !quiet.includes(entry.kind) || entry.text === "commit");
  const writes = row.number ? 0 : row.entries.filter((entry) => entry.kind === "write").length;
  if (writes) head.append(make("span", "write", writes === 1 ? "1 write" : `${writes} writes`));
  const more = events.length > 6 ? [make("div", "faint", `and ${events.length - 6} more`)] : [];
  return [head, make("div", "", ...facts), ...events.slice(0, 6).map(line), ...more];
}

/** @param {Row} row @param {boolean} isPhone @returns {HTMLElement} */
function render(row, isPhone) {
  const first = row.entries[0];
  if (first.kind === "heading") return make("h2", "", first.text);
  if (first.kind === "outcome") return line(first);
  const lanes = [`${row.number || ""}`, "", "", ""].map((text) => make("div", "", text));
  if (first.kind === "phone") {
    lanes[0].append(`${((first.milliseconds || 0) / 1000).toFixed(1)} s`);
    lanes[1].append(make("span", "faint", `${first.source}: `), make("span", "app", first.text));
    return make("div", "lanes row note", lanes[0], lanes[1]);
  } else if (!row.number && !row.applet) {
    lanes[first.kind === "card" ? 3 : 2].append(line(first));
  } else {
    // In a phone, only an app can reach the contact interface.
    const sender = lanes[isPhone && first.interface === "contact" ? 1 : 2];
    if (row.number) sender.append(line(first), make("div", "faint", Object.hasOwn(PURPOSES, first.text) ? PURPOSES[first.text] : ""));
    lanes[3].append(...answer(row));
    const element = make("details", "row", make("summary", "lanes", ...lanes));
    element.addEventListener("toggle", () => element.append(detail(row)), { once: true });
    return element;
  }
  return make("div", "lanes row", ...lanes);
}

/** @param {Row} row @returns {string} */
function searchText(row) {
  row.search ??= row.entries.map((entry) => {
    const tags = flatten(entry.tlv).map((node) => `${node.name || ""} ${asText(node.value || "") || ""}`);
    return `${entry.text} ${entry.data || ""}${entry.status || ""} ${entry.source || ""} ${tags.join(" ")}`;
  }).join(" ").concat(" ", row.applet || "").toLowerCase();
  return row.search;
}

function start() {
  // A process that was killed may have left half a line.
  const lines = (byID("entries").textContent || "").split("\n").slice(0, -1).filter(Boolean);
  /** @type {Entry[]} */
  const entries = lines.map((text) => JSON.parse(text));
  const rows = group(entries);
  const isPhone = entries.some((entry) => entry.kind === "phone");
  let [shown, page] = [rows, 0];

  /** @param {number} wanted */
  function show(wanted) {
    const pages = Math.max(1, Math.ceil(shown.length / PAGE_SIZE));
    page = Math.min(Math.max(Math.floor(wanted) || 0, 0), pages - 1);
    byID("rows").replaceChildren(...shown.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE).map((row) => render(row, isPhone)));
    const commands = (/** @type {Row[]} */ some) => some.filter((row) => row.number).length.toLocaleString("en");
    byID("count").textContent = (shown === rows ? "" : `${commands(shown)} of `) + `${commands(rows)} commands`;
    [byID("page").value, byID("pages").textContent, byID("pager").hidden] = [`${page + 1}`, `of ${pages}`, pages === 1];
    [byID("previous").disabled, byID("next").disabled] = [page === 0, page === pages - 1];
    window.scrollTo(0, 0);
  }

  function filter() {
    const words = byID("filter").value.toLowerCase().split(/\s+/).filter(Boolean);
    const wantsFailures = byID("failures").checked;
    const fails = (/** @type {Row} */ row) => row.entries.some((entry) => entry.isFailure || entry.kind === "reader");
    const matches = (/** @type {Row} */ row) => (!wantsFailures || fails(row)) && words.every((word) => searchText(row).includes(word));
    shown = words.length || wantsFailures ? rows.filter(matches) : rows;
    show(0);
  }

  rows.forEach((row, index) => {
    if (row.entries[0].kind !== "heading" || byID("sections").childElementCount >= 200) return;
    byID("sections").appendChild(make("button", "", row.entries[0].text)).addEventListener("click", () => {
      [byID("filter").value, byID("failures").checked, shown] = ["", false, rows];
      show(index / PAGE_SIZE);
      byID("rows").children[index % PAGE_SIZE].scrollIntoView();
    });
  });
  document.body.classList.toggle("plastic", !isPhone);
  byID("about").textContent = entries[0]?.text || "It is empty.";
  byID("filter").addEventListener("input", filter);
  byID("failures").addEventListener("change", filter);
  byID("previous").addEventListener("click", () => show(page - 1));
  byID("next").addEventListener("click", () => show(page + 1));
  byID("page").addEventListener("change", () => show(Number(byID("page").value) - 1));
  filter();

  // The story starts with the first command, not with the provisioning before it.
  const firstCommand = rows.findIndex((row) => row.number);
  const opening = rows.slice(0, firstCommand).map((row) => row.entries[0].kind).lastIndexOf("heading");
  if (isPhone && opening > 0) byID("rows").children[opening]?.scrollIntoView();
}

document.addEventListener("DOMContentLoaded", start);
