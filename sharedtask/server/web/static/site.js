"use strict";
// Every page works without this script, which shows times in the reader's zone and adds a few comforts.

const LOCAL = new Intl.DateTimeFormat(undefined, {
  day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit", timeZoneName: "short",
});
const RELOAD_AFTER_MS = 1500;

function showInLocalTime(time) {
  const official = time.textContent;
  time.textContent = LOCAL.format(new Date(time.dateTime));
  time.title = official;
  if (time.closest(".official") && time.textContent !== official) {
    time.after(Object.assign(document.createElement("small"), {textContent: official}));
  }
}

function enableCopying(holder) {
  const button = Object.assign(document.createElement("button"), {className: "button quiet", textContent: "Copy"});
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(holder.querySelector("code").textContent);
    button.textContent = "Copied";
  });
  holder.append(button);
}

// A server cuts off a file that is far too large before it can say why.
function refuseLargeFiles(input) {
  const most = Number(input.dataset.mostBytes);
  input.form.addEventListener("submit", event => {
    const isTooLarge = input.files.length > 0 && input.files[0].size > most;
    input.setCustomValidity(isTooLarge ? `No run here needs more than ${most.toLocaleString()} bytes. Send only the ids and your answers.` : "");
    if (isTooLarge) {
      event.preventDefault();
      input.reportValidity();
    }
  });
}

document.querySelectorAll("time").forEach(showInLocalTime);
document.querySelectorAll("[data-most-bytes]").forEach(refuseLargeFiles);
document.querySelector("[aria-invalid=true]")?.focus();
if (navigator.clipboard) document.querySelectorAll(".copyable").forEach(enableCopying);
if (document.querySelector("[data-reload]")) setTimeout(() => location.reload(), RELOAD_AFTER_MS);
