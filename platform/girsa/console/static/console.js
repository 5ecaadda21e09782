// Live progress, keys and the upload limit. Every page works without this.

async function follow() {
  const live = document.querySelector("#live[data-live]");
  if (!live) return;
  try {
    const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
    const fresh = page.querySelector("#live");
    if (!fresh) return location.reload();
    const typing = live.contains(document.activeElement) && document.activeElement.matches("input, select");
    if (!typing && fresh.outerHTML !== live.outerHTML) live.replaceWith(fresh);
  } catch {
    // The console may be restarting.
  }
  setTimeout(follow, 1000);
}
setTimeout(follow, 500);

document.addEventListener("keydown", (event) => {
  const field = event.target;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && field.matches("[data-submit]")) {
    field.form.querySelector("button").click();
  } else if (field.matches("input[data-key]") && ["Enter", "Escape"].includes(event.key)) {
    field.blur();
  } else if (!field.matches("input, textarea, select") && !(event.ctrlKey || event.metaKey || event.altKey || event.repeat)) {
    // By the key's place, so that a Hebrew layout works too.
    const control = /^Key[A-Z]$/.test(event.code) && document.querySelector(`[data-key="${event.code[3].toLowerCase()}"]`);
    if (control) {
      event.preventDefault();
      control.matches("input") ? control.focus() : control.click();
    }
  }
});

document.addEventListener("change", ({ target }) => {
  if (!target.dataset.limit) return;
  const tooLarge = target.files[0]?.size > target.dataset.limit * 2 ** 20;
  target.setCustomValidity(tooLarge ? `This is larger than the limit of ${target.dataset.limit} MB.` : "");
  target.reportValidity();
});
