// Shows the items of the slots as they are typed. Everything else works without a script.
const form = document.querySelector("form[method=post]");
const state = document.getElementById("state");
let timer, latest = 0, unsaved = false, sent = false;

async function preview() {
  const mine = ++latest, items = document.getElementById("items");
  try {
    const response = await fetch(form.dataset.preview, { method: "POST", body: new URLSearchParams(new FormData(form)) });
    const html = await response.text();
    if (mine !== latest) return;
    if (!response.ok) throw new Error(response.statusText);
    const open = [...items.querySelectorAll("details[open]")].map(details => details.id);
    items.innerHTML = html;
    for (const id of open) document.getElementById(id)?.setAttribute("open", "");
    state.textContent = items.querySelector(".problem") ? "no items can be made" : "not saved yet";
  } catch {
    state.textContent = "out of date: the review does not answer";
  }
}

form.addEventListener("input", event => {
  unsaved ||= event.target.matches("textarea, [name=note]");
  if (!event.target.matches("textarea")) return;
  clearTimeout(timer);
  timer = setTimeout(preview, 120);
});
form.addEventListener("keydown", event => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.querySelector("button").click();
});
form.addEventListener("submit", event => {
  // A second click would pay for a second scenario.
  if (sent) return event.preventDefault();
  sent = true;
  if ("slow" in event.submitter.dataset) state.textContent = event.submitter.textContent = "The model is writing…";
});
addEventListener("beforeunload", event => unsaved && !sent && event.preventDefault());
addEventListener("pageshow", () => { sent = false; });
