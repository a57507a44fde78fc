// Sends forms without leaving the page, so that no failure loses what was typed, and shows the items of the slots as
// they are typed. The forms also work without a script.
const byId = id => document.getElementById(id);
const current = () => document.querySelector("form[method=post]");
const typedFields = form => [...form.querySelectorAll("textarea, input:not([type=hidden]), select")];
let timer, latest = 0, sending = false;

async function post(address, body) {
  const response = await fetch(address, { method: "POST", body: new URLSearchParams(body) });
  return { response, html: await response.text() };
}

async function preview() {
  const mine = ++latest, form = current();
  try {
    const { response, html } = await post(form.dataset.preview, new FormData(form));
    if (mine !== latest) return;
    if (!response.ok) throw new Error(response.statusText);
    const items = byId("items"), open = [...items.querySelectorAll("details[open]")].map(details => details.id);
    items.innerHTML = html;
    for (const id of open) byId(id)?.setAttribute("open", "");
    byId("state").textContent = items.querySelector(".problem") ? "no items can be made" : "not saved yet";
  } catch {
    byId("state").textContent = "out of date: the review does not answer";
  }
}

function fail(text) {
  for (const old of document.querySelectorAll("main > .message, main > .problem")) old.remove();
  const alert = Object.assign(document.createElement("p"), { className: "problem", role: "alert", tabIndex: -1 });
  alert.textContent = `${text} What you typed is still in its field.`;
  byId("main").prepend(alert);
  alert.focus();
}

// `sent` is the form as it was sent. What was typed since then is carried over to the new page.
function show(page, response, sent) {
  const later = typedFields(current()).filter(field => field.value !== sent.get(field.name));
  latest++;
  byId("main").replaceWith(page.getElementById("main"));
  document.title = page.title;
  if (response.redirected) history.replaceState(null, "", response.url);
  for (const { name, value } of later) {
    const field = current().elements[name];
    if (!field) continue;
    field.value = value;
    field.closest("details")?.setAttribute("open", "");
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
  document.querySelector("main > [tabindex]")?.focus();
}

async function send(form, button) {
  const sent = new FormData(form, button), label = button.textContent, buttons = form.querySelectorAll("button");
  sending = true;
  for (const each of buttons) each.disabled = true;
  if ("slow" in button.dataset) button.textContent = "The model is writing…";
  try {
    const { response, html } = await post(form.getAttribute("action"), sent);
    const page = new DOMParser().parseFromString(html, "text/html");
    if (page.querySelector("form[method=post]")) show(page, response, sent);
    else fail(`Nothing was saved. ${page.querySelector("main p")?.textContent ?? response.statusText}`);
  } catch {
    fail("The review did not answer, or you stopped waiting, so this may not be saved. Try again once it runs.");
  } finally {
    sending = false;
    button.textContent = label;
    for (const each of buttons) each.disabled = false;
  }
}

function isUnsaved(field) {
  const stored = field.form.elements[field.name.replace(/^slot:/, "was:")];
  return !field.matches("select") && field.value !== (stored === field ? "" : stored.value);
}

addEventListener("input", event => {
  if (!event.target.matches("textarea")) return;
  clearTimeout(timer);
  timer = setTimeout(preview, 120);
});
addEventListener("keydown", event => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) current().querySelector("button").click();
});
addEventListener("submit", event => {
  event.preventDefault();
  if (!sending) send(event.target, event.submitter);
});
addEventListener("beforeunload", event => typedFields(current()).some(isUnsaved) && event.preventDefault());
