// Asks the browser where it is, once. `words` is the dataset of an element with layout/position_words.html.
function locate(words) {
  const GOOD_METRES = 50;
  const SETTLING_MS = 5000;
  // The browser's own timeout does not run while its question stays unanswered.
  const PATIENCE_MS = 45_000;

  return new Promise((resolve, reject) => {
    if (!isSecureContext) return reject(new Error(words.insecure));
    if (!navigator.geolocation) return reject(new Error(words.unavailable));
    let best;
    let timer = setTimeout(finish, PATIENCE_MS);
    const watch = navigator.geolocation.watchPosition(found, failed, { enableHighAccuracy: true, maximumAge: 0, timeout: 20_000 });

    // A phone's first fix is often from the mast, and a better one follows.
    function found({ coords: { latitude, longitude, accuracy } }) {
      if (!best) {
        clearTimeout(timer);
        timer = setTimeout(finish, SETTLING_MS);
      }
      if (!best || accuracy <= best.accuracy) best = { latitude, longitude, accuracy };
      if (accuracy <= GOOD_METRES) finish();
    }

    function failed(error) {
      finish(error.code === error.PERMISSION_DENIED ? words.denied : words.unavailable);
    }

    function finish(cause = words.unavailable) {
      clearTimeout(timer);
      navigator.geolocation.clearWatch(watch);
      if (best) resolve(best);
      else reject(new Error(cause));
    }
  });
}
