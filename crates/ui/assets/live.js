// While the page is marked live, asks for it again and swaps in the sections that have changed.
// All markup comes from the server's templates; none is made here.

const main = document.querySelector("main");

// A swap would take away the user's selection, or swallow their click.
const isBusy = () => document.hidden || !getSelection().isCollapsed || main.matches(":active");

/** Gives whether the page is still live. */
async function refresh() {
  const response = await fetch(location.href);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.querySelector("main");
  const [shown, sections] = [[...main.children], [...fresh.children]];
  const focused = document.activeElement.getAttribute("href");
  if (shown.length === sections.length) {
    shown.forEach((old, n) => old.isEqualNode(sections[n]) || old.replaceWith(sections[n]));
  } else {
    main.replaceChildren(...sections);
  }
  if (focused && document.activeElement === document.body) {
    main.querySelector(`a[href="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  }
  return fresh.hasAttribute("data-live");
}

// A failed job's likely fix is recorded just after its end, so there is one round more.
let rounds = main.hasAttribute("data-live") ? 2 : 0;
let took = 0;
while (rounds > 0) {
  // A large page is asked for less often, to leave the processor to the job.
  await new Promise((resolve) => setTimeout(resolve, Math.min(500 + 10 * took, 10_000)));
  if (isBusy()) continue;
  const started = performance.now();
  const isLive = await refresh().catch(() => null);
  document.getElementById("offline").hidden = isLive !== null;
  rounds = isLive === false ? rounds - 1 : 2;
  took = performance.now() - started;
}
