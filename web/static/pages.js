// Conveniences only: every form and link works without this file.
//
// A form with data-live names a region of the page. Changing the form fetches the address that
// submitting it would open, and that page's region replaces this one's.
"use strict";

document.documentElement.classList.add("scripted");

const TYPING_PAUSE_MS = 70;

const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const liveForm = () => document.querySelector("form[data-live]");
const liveBox = () => liveForm().querySelector("[type=search]");
const region = () => byId(liveForm().dataset.live);
const here = () => location.pathname + location.search;
const announce = (text) => (byId("announcer").textContent = text);

let shown = here();
let request = null;
let pause = 0;
let typing = false; // One run of typing makes one entry in the history.
const compared = new Map();

function addressOf(form) {
  const values = [...new FormData(form)].filter(
    ([name, value]) => value.trim() && value !== form.dataset[name],
  );
  const query = new URLSearchParams(values).toString();
  return form.getAttribute("action") + (query && `?${query}`);
}

function abandon() {
  clearTimeout(pause);
  request?.abort();
}

// Resolves to the page that was shown, or to nothing if it failed or was overtaken.
async function show(address, record) {
  abandon();
  const { signal } = (request = new AbortController());
  region().ariaBusy = "true";
  let page;
  try {
    const response = await fetch(address, { signal, cache: "no-store", headers: { "Page-Region": region().id } });
    page = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    page = null;
  }
  if (signal.aborted) return;
  region().ariaBusy = null;
  byId("offline").hidden = page !== null;
  if (!page) return;
  const fresh = page.getElementById(region().id);
  if (!fresh) return location.assign(address);
  if (address !== here()) record?.(address);
  shown = address;
  document.title = page.title;
  replaceRegion(fresh);
  return page;
}

function replaceRegion(fresh) {
  const old = region();
  const focused = old.contains(document.activeElement) ? document.activeElement : null;
  const kept = all("[data-keep]", old);
  old.replaceWith(fresh);
  for (const { id, open, checked } of kept) Object.assign(byId(id) ?? {}, { open, checked });
  const heir = focused?.matches("[data-stop]") ? fresh.querySelector("[data-stop]") : byId(focused?.id);
  if (focused) (heir ?? fresh).focus({ preventScroll: true });
  announce(fresh.querySelector("[data-announce]")?.textContent ?? "");
  drawTray();
}

function push(address) {
  history.pushState(null, "", address);
  typing = false;
}

function pushOnce(address) {
  history[typing ? "replaceState" : "pushState"](null, "", address);
  typing = true;
}

async function visit(address, record) {
  const page = await show(address, record);
  if (page) liveBox().value = page.getElementById(liveBox().id).value;
  return page;
}

function drawTray() {
  const tray = byId("compare");
  if (!tray) return;
  for (const box of all("[form=compare]")) {
    box.name = ""; // The tray's own boxes are sent instead.
    box.checked = compared.has(box.value);
    box.disabled = !box.checked && compared.size >= Number(tray.dataset.most);
  }
  const chips = [...compared].map(([id, name]) => {
    const chip = byId("compared").content.firstElementChild.cloneNode(true);
    chip.querySelector("span").textContent = name;
    chip.querySelector("input").value = id;
    return chip;
  });
  tray.querySelector(".chosen").replaceChildren(...chips);
  tray.querySelector("button").disabled = compared.size < Number(tray.dataset.fewest);
}

async function copy(button) {
  const text = button.closest("figure").querySelector("pre");
  getSelection().selectAllChildren(text);
  // Browsers offer no clipboard over plain HTTP beyond loopback; the selection serves there.
  const copied = await navigator.clipboard?.writeText(text.textContent).then(() => true, () => false);
  if (copied) getSelection().removeAllRanges();
  announce((button.textContent = copied ? "Copied" : "Selected"));
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

document.addEventListener("input", ({ target }) => {
  if (!liveForm() || target !== liveBox()) return;
  abandon();
  all("[data-for-this-query]").forEach((input) => input.remove());
  pause = setTimeout(() => show(addressOf(target.form), pushOnce), TYPING_PAUSE_MS);
});

document.addEventListener("focusout", ({ target }) => {
  if (liveForm() && target === liveBox()) typing = false;
});

document.addEventListener("change", ({ target }) => {
  if (target.form?.id === "compare") {
    if (target.checked) compared.set(target.value, target.dataset.name);
    else compared.delete(target.value);
    drawTray();
  } else if (target.form?.dataset.live && target.matches("select, [type=checkbox], [type=radio]")) {
    show(addressOf(target.form), push);
  }
});

document.addEventListener("submit", (event) => {
  if (!event.target.dataset.live) return;
  event.preventDefault();
  show(addressOf(event.target), typing ? pushOnce : push).then(() => (typing = false));
});

document.addEventListener("click", async (event) => {
  if (event.target.matches("[data-copy]")) return copy(event.target);
  const link = event.target.closest("a[data-swap]");
  if (!link || !liveForm() || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  if (await visit(link.pathname + link.search, push)) {
    region().focus({ preventScroll: true });
    if (region().getBoundingClientRect().top < 0) region().scrollIntoView();
  }
});

addEventListener("popstate", () => {
  typing = false;
  if (!liveForm()) return;
  if (here() !== shown) return visit(here());
  abandon();
  region().ariaBusy = null;
});

// A browser that comes back to a page may restore ticks that the tray has not heard of.
addEventListener("pageshow", () => {
  for (const box of all("[form=compare]:checked")) compared.set(box.value, box.dataset.name);
  drawTray();
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const box = byId("q");
  const stops = [box, ...all("[data-stop]")];
  const at = stops.indexOf(target);
  const writing = target.matches("input:not([type=checkbox], [type=radio]), select");
  if ((key === "/" && !writing) || (key === "Escape" && at > 0)) {
    box.focus();
    box.select();
  } else if (key === "Escape" && at === 0) {
    box.value = "";
    box.dispatchEvent(new Event("input", { bubbles: true }));
  } else if ((key === "ArrowDown" && at >= 0) || (key === "ArrowUp" && at > 0)) {
    const next = stops[at + (key === "ArrowDown" ? 1 : -1)];
    next?.focus();
    next?.closest("li")?.scrollIntoView({ block: "nearest" });
  } else {
    return;
  }
  event.preventDefault();
});
