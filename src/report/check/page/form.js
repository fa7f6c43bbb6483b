
// The form. What the user entered is only ever added as text nodes.

const form = document.forms[0];
// How many units are shown on each side of a cut.
const EXCERPT = 400;

const amount = (count, unit) => `${count.toLocaleString("en")} ${count === 1 ? unit.replace(/s$/, "") : unit}`;

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function headline({ count, passes, kept }) {
  if (passes === null) return ["warning", "This page cannot tell."];
  if (kept === null) return passes ? ["good", "It is within the budget."] : ["warning", "It is over the budget. Nothing is cut."];
  if (passes) return ["good", "It arrives whole."];
  if (kept === count) return ["warning", "It arrives whole, but is over the budget."];
  return ["bad", kept === 0 ? "None of it arrives." : `It is cut: ${amount(kept, "units")} of ${count.toLocaleString("en")} arrive.`];
}

function facts(rule, answer) {
  const rows = [];
  const thresholds = thresholdsOf(rule);
  const unit = answer.kept === null ? thresholds[0]?.exact_unit : "units";
  if (answer.lines) rows.push(["lines", amount(answer.lines, "lines")]);
  if (answer.count !== null) rows.push(["count", amount(answer.count, unit)]);
  for (const { limit, unit, first_failing_value, exact_unit } of thresholds) {
    rows.push(["limit", `${amount(limit, unit)}; first fails at ${amount(first_failing_value, exact_unit)}`]);
  }
  if (thresholds.length === 0) rows.push(["limit", "none in this release"]);
  if (answer.why) rows.push(["why", answer.why]);
  if (answer.passes === null && rule === "hook-size") rows.push(["next", "shortfall check --hook-output judges any output."]);
  return element("dl", ...rows.flatMap(([name, value]) => [element("dt", name), element("dd", value)]));
}

function cut({ text, kept }) {
  const [before, after] = [text.slice(0, kept), text.slice(kept)];
  const lastLine = before.split("\n").length;
  const place = `${after.startsWith("\n") ? "after" : "in"} line ${lastLine.toLocaleString("en")}`;
  return element(
    "pre",
    (before.length > EXCERPT ? "…" : "") + before.slice(-EXCERPT),
    element("b", `The cut falls here, ${place} of what is counted. The model does not get the rest.`),
    element("del", after.replace(/^\n/, "").slice(0, EXCERPT) + (after.length > EXCERPT ? "…" : "")),
  );
}

function show() {
  const fields = form.elements;
  const rule = fields.rule.value;
  const isSize = rule === "transcript-size" || rule === "worktrees-size";
  document.getElementById("help").textContent = form.querySelector("[name=rule]:checked").dataset.help;
  document.getElementById("event-row").hidden = rule !== "hook-size";
  document.getElementById("text-row").hidden = isSize;
  document.getElementById("size-row").hidden = !isSize;

  const text = fields.crlf.checked ? fields.text.value.replaceAll("\n", "\r\n") : fields.text.value;
  const bytes = Math.ceil(fields.size.valueAsNumber * fields.unit.value);
  const result = document.getElementById("result");
  if (isSize ? !(bytes >= 0) : text === "") return result.replaceChildren();

  const answer = RULES[rule]({ text, bytes, event: fields.event.value });
  const [tone, title] = headline(answer);
  const section = element("section", element("h3", title), facts(rule, answer));
  section.className = tone;
  result.replaceChildren(section, ...(answer.text && answer.kept < answer.count ? [cut(answer)] : []));
}

// Holds the rules above against the program's own answers.
function testItself() {
  const agrees = ({ rule, pieces = [], expected, ...input }) => {
    const answer = RULES[rule]({ ...input, text: pieces.map(([text, times]) => text.repeat(times)).join("") });
    return Object.keys(expected).every((name) => answer[name] === expected[name]);
  };
  const [failed, all] = [data.cases.filter((it) => !agrees(it)).length, data.cases.length];
  const line = document.getElementById("self-test");
  line.className = failed ? "bad" : "muted";
  line.textContent = failed
    ? `Self-test: ${failed} of ${all} boundary cases differ from shortfall's answers. Do not rely on this page.`
    : `Self-test: all ${all} boundary cases give shortfall's own answers.`;
  if (failed) form.before(line);
}

form.addEventListener("input", show);
form.addEventListener("submit", (event) => event.preventDefault());
testItself();
show();
