// "Use where I am" on a site's form.
(() => {
  const ROUGH_METRES = 100;
  const row = document.getElementById("site-here");
  const fields = row.closest("form").elements;
  // An earlier version of a site has no fields.
  if (!fields.latitude) return;
  const [button, status] = row.children;
  fields.system.closest(".form-row").before(row);
  row.hidden = false;

  button.addEventListener("click", async () => {
    button.disabled = true;
    status.textContent = row.dataset.locating;
    try {
      const { latitude, longitude, accuracy } = await locate(row.dataset);
      fields.latitude.value = latitude.toFixed(6);
      fields.longitude.value = longitude.toFixed(6);
      fields.system.value = "wgs84";
      status.textContent = row.dataset[accuracy > ROUGH_METRES ? "rough" : "found"].replace("{metres}", Math.ceil(accuracy));
    } catch (error) {
      status.textContent = error.message;
    }
    button.disabled = false;
  });
})();
