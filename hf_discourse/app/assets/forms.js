// Small conveniences of the app's own pages.

const FOCUSED = "hf-discourse:focused";

// A `data-live` form is sent at every change, and its control has the focus again afterwards.
document.addEventListener("change", ({ target }) => {
  if (target.form?.dataset.live === undefined) return;
  sessionStorage.setItem(
    FOCUSED,
    `[data-post="${target.form.dataset.post}"] [name=${target.name}]`,
  );
  target.form.requestSubmit();
});
if (sessionStorage.getItem(FOCUSED))
  document.querySelector(sessionStorage.getItem(FOCUSED))?.focus();
sessionStorage.removeItem(FOCUSED);

document.addEventListener("submit", ({ target }) => {
  if (!target.dataset.post) target.ariaBusy = "true";
});

document.addEventListener("keydown", ({ target, key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey) && target.matches("textarea"))
    target.form.requestSubmit();
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-back]")) history.back();
  // All of a row leads where its link does, unless its words are being selected.
  const row = target.closest(".rows li, .counts tbody tr, .concordance tbody");
  if (!target.closest("a, button") && getSelection().isCollapsed)
    row?.querySelector("a.name, td a")?.click();
});
