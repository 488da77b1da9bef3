// htmx says nothing when a request fails, and an editor must not think that a click was saved.
const failure = document.getElementById("failure");

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  const wasChange = detail.requestConfig.verb !== "get";
  if (wasChange) {
    failure.textContent = "That was not saved. Check your connection, or reload, and try again.";
    failure.hidden = Boolean(detail.successful);
  }
});
