"use strict";
// The rules of `shortfall check`. Each gives { count, passes, kept }, and the text that it counted.
// `passes` is null where the page cannot tell, and `kept` is null for a budget. A unit is what `length` counts.

const data = JSON.parse(document.getElementById("data").textContent);

const thresholdsOf = (rule) => data.thresholds.filter((threshold) => threshold.rule === rule);
const limitOf = (rule, unit) => thresholdsOf(rule).find((threshold) => threshold.unit === unit)?.limit ?? Infinity;

// The longest start within `limit` units that does not end inside a character.
const prefix = (text, limit) => text.slice(0, limit).replace(/[\uD800-\uDBFF]$/, "");

const withinBudget = (count, rounded, limit) => ({ count, passes: rounded <= limit, kept: null });
const inMiB = (rule, bytes) => withinBudget(bytes, Math.ceil(bytes / 2 ** 20), limitOf(rule, "MiB"));

const RULES = {
  "hook-size": hook,
  "skill-description": description,
  "auto-memory": memory,
  "memory-index-lines": ({ text }) => {
    const lineEnds = text.split("\n").length - 1;
    return withinBudget(lineEnds, lineEnds, limitOf("memory-index-lines", "lines"));
  },
  "instructions-size": ({ text }) => {
    const bytes = new TextEncoder().encode(text).length;
    return withinBudget(bytes, Math.floor(bytes / 1024), limitOf("instructions-size", "KiB"));
  },
  "transcript-size": ({ bytes }) => inMiB("transcript-size", bytes),
  "worktrees-size": ({ bytes }) => inMiB("worktrees-size", bytes),
};

const unknown = (why) => ({ count: null, passes: null, kept: null, why });
const dropped = (text, why) => ({ count: text.length, passes: false, kept: 0, why });

function hook({ text, event }) {
  const output = text.trim();
  if (output.startsWith("{") && output.endsWith("}")) return hookReply(output, event);
  if (output.includes('"hookSpecificOutput"')) {
    return unknown("The client reads JSON as a reply only if it is whole, and nothing else is printed.");
  }
  if (data.events.find(({ name }) => name === event).takes_stdout) return hookText(output);
  return dropped(output, `On ${event}, plain output does not go to the model. Use hookSpecificOutput.additionalContext.`);
}

// Other fields can make the client refuse a reply, or drop its text.
const HARMLESS_FIELDS = new Map([
  ["hookSpecificOutput", (value) => Object.keys(value).length === 2],
  ["continue", (value) => value === true],
  ["suppressOutput", (value) => typeof value === "boolean"],
  ["systemMessage", (value) => typeof value === "string"],
]);

function hookReply(output, event) {
  let reply;
  try {
    reply = JSON.parse(output);
  } catch {
    return unknown("This is not valid JSON, and newer releases drop a broken reply.");
  }
  const context = reply.hookSpecificOutput?.additionalContext;
  if (typeof context !== "string") {
    return typeof reply.additionalContext === "string"
      ? dropped(reply.additionalContext, "additionalContext belongs under hookSpecificOutput.")
      : unknown("This reply has no hookSpecificOutput.additionalContext.");
  }
  if (reply.hookSpecificOutput.hookEventName !== event) {
    return dropped(context, `Its hookEventName is not ${event}. Is the right event chosen above?`);
  }
  const isPlain = Object.entries(reply).every(([name, value]) => HARMLESS_FIELDS.get(name)?.(value));
  const measured = hookText(context);
  if (isPlain || !measured.passes) return measured;
  return { ...measured, passes: null, why: "Its size is within the cap, but the reply has fields that this page does not judge." };
}

function hookText(text) {
  const count = text.length;
  // A preview ends with a whole line, unless that would halve it.
  const lineEnd = text.slice(0, data.hook_preview).lastIndexOf("\n");
  const preview = lineEnd > data.hook_preview / 2 ? lineEnd : Math.min(count, data.hook_preview);
  const kept = count > (data.hook_cap ?? Infinity) ? preview : count;
  return { count, passes: kept === count && count <= limitOf("hook-size", "units"), kept, text };
}

function description({ text }) {
  if (text.trimStart().startsWith("---")) return unknown("This is a whole SKILL.md. Paste its description alone.");
  const oneLine = text.split("\n").map((line) => line.trim()).filter(Boolean).join(" ");
  const listed = data.escapes_descriptions ? oneLine.replaceAll("<", "&lt;").replaceAll(">", "&gt;") : text.trim();
  const cap = limitOf("skill-description", "units");
  const passes = listed.length <= cap;
  // The client's ellipsis takes the last unit.
  const kept = passes ? listed : prefix(listed, Math.max(cap - 1, 0));
  return { count: listed.length, passes, kept: kept.length, text: listed };
}

function memory({ text }) {
  const index = countedLines(text).join("\n").trim();
  const lines = index.split("\n");
  const byLines = lines.slice(0, limitOf("auto-memory", "lines")).join("\n");
  let kept = prefix(byLines, limitOf("auto-memory", "units"));
  const endsInsideALine = kept.length < byLines.length && byLines[kept.length] !== "\n";
  if (endsInsideALine && kept.includes("\n")) kept = kept.slice(0, kept.lastIndexOf("\n"));
  return { count: index.length, passes: kept === index, kept: kept.length, text: index, lines: lines.length };
}

// The client first drops front matter and comment blocks.
function countedLines(file) {
  const lines = file.split("\n");
  const isFence = (line) => line.trimEnd() === "---";
  const kept = [];
  let at = isFence(lines[0]) ? lines.findIndex((line, number) => number > 0 && isFence(line)) + 1 : 0;
  for (; at < lines.length; at++) {
    const end = lines[at].startsWith("<!--") ? lines.findIndex((line, number) => number >= at && line.includes("-->")) : -1;
    if (end >= 0 && lines[end].trimEnd().endsWith("-->")) at = end;
    else kept.push(lines[at]);
  }
  return kept;
}
