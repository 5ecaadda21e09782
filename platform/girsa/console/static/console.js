// Live progress, keys and the upload limit. Every page works without this.

const FIRST_POLL_MS = 500;
const POLL_MS = 1000;
const BYTES_PER_MB = 2 ** 20;

// While a run is under way, keeps the part of the page that shows it up to date.
async function followRun() {
  const shown = document.querySelector("#live[data-live]");
  if (!shown) return;
  try {
    const response = await fetch(location.href);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const latest = page.querySelector("#live");
    if (!latest) {
      location.reload();
      return;
    }
    const focused = document.activeElement;
    const isTyping = shown.contains(focused) && focused.matches("input, select");
    if (!isTyping && latest.outerHTML !== shown.outerHTML) {
      shown.replaceWith(latest);
    }
  } catch {
    // The console may be restarting.
  }
  setTimeout(followRun, POLL_MS);
}

// Focuses or clicks the control whose data-key is the letter that was pressed.
function useShortcut(event) {
  // The letter goes by the key's place, so that a Hebrew layout works too.
  const letter = /^Key([A-Z])$/.exec(event.code)?.[1];
  if (!letter) return;
  const control = document.querySelector(`[data-key="${letter.toLowerCase()}"]`);
  if (!control) return;
  event.preventDefault();
  if (control.matches("input")) {
    control.focus();
  } else {
    control.click();
  }
}

function handleKey(event) {
  const field = event.target;
  const withControl = event.ctrlKey || event.metaKey;
  const isPlainPress = !(withControl || event.altKey || event.repeat);
  if (event.key === "Enter" && withControl && field.matches("[data-submit]")) {
    field.form.querySelector("button").click();
  } else if (field.matches("input[data-key]") && ["Enter", "Escape"].includes(event.key)) {
    field.blur();
  } else if (isPlainPress && !field.matches("input, textarea, select")) {
    useShortcut(event);
  }
}

// Refuses a file that is too large as soon as it is chosen, before it is sent.
function checkFileSize(event) {
  const field = event.target;
  const limit = field.dataset.limit;
  if (!limit) return;
  const isTooLarge = field.files[0]?.size > limit * BYTES_PER_MB;
  field.setCustomValidity(isTooLarge ? `This is larger than the limit of ${limit} MB.` : "");
  field.reportValidity();
}

setTimeout(followRun, FIRST_POLL_MS);
document.addEventListener("keydown", handleKey);
document.addEventListener("change", checkFileSize);
