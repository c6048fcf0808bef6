// Conveniences only: every page can be read, and every form sent, without this file.
"use strict";

const all = (selector) => document.querySelectorAll(selector);

// The browser knows the server's address even where a proxy does not tell the server.
const root = new URL(document.documentElement.dataset.root, location.href);
for (const each of all("[data-server]")) each.textContent = root.origin + root.pathname.slice(0, -1);

for (const command of navigator.clipboard ? all(".command") : []) {
  const button = command.insertBefore(document.createElement("button"), command.firstChild);
  Object.assign(button, { type: "button", className: "quiet", textContent: "Copy" });
  button.onclick = async () => {
    await navigator.clipboard.writeText(command.querySelector("pre").textContent);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  };
}

function chosenLines() {
  const [, first, last = first] = location.hash.match(/^#L(\d+)(?:-L?(\d+))?$/) ?? [];
  return first ? [+first, +last].sort((a, b) => a - b) : null;
}

function markLines() {
  const range = chosenLines();
  for (const line of all(".lines > [id]")) {
    const number = +line.id.slice(1);
    line.classList.toggle("chosen", !!range && range[0] <= number && number <= range[1]);
  }
  for (const link of all("[data-keeps-lines]")) link.hash = range ? location.hash : "";
}

markLines();
document.querySelector(".chosen")?.scrollIntoView();
addEventListener("hashchange", markLines);

addEventListener("click", (event) => {
  if (!event.target.matches(".lines > [id] > a") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const ends = [+event.target.textContent];
  if (event.shiftKey && chosenLines()) ends.push(chosenLines()[0]);
  history.replaceState(null, "", "#L" + [...new Set(ends)].sort((a, b) => a - b).join("-L"));
  document.body.classList.add("chosen-by-click"); // `:target` does not follow `replaceState`.
  markLines();
});

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, textarea, select")) return;
  event.preventDefault();
  document.querySelector("input[type=search]")?.focus();
});
