// Select2 gives the box in which one types no label.
django.jQuery(() => {
  for (const select of document.querySelectorAll("select.admin-autocomplete[multiple]")) {
    select.nextElementSibling.querySelector(".select2-search__field").ariaLabel = select.labels[0].textContent;
  }
});
