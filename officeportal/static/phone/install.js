// Plain http has no service workers, and a private window may refuse one. The portal works without it.
navigator.serviceWorker?.register(document.currentScript.dataset.worker).catch(() => {});
