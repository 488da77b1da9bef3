// htmx says nothing when a request fails, and an editor must not think that a click was saved.
const failure = document.getElementById("failure");

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  const wasChange = detail.requestConfig.verb !== "get";
  // The labelling page has a message of its own, as it tries again by itself.
  if (wasChange && !document.getElementById("unsaved")) {
    failure.textContent = "That was not saved. Check your connection, or reload, and try again.";
    failure.hidden = Boolean(detail.successful);
  }
});
