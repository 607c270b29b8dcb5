"""Where `.ci/install-clients` puts the outside programs."""

from tests.support.needs import ROOT, need


def installed(path):
    found = ROOT / ".cache" / path
    need(found.exists(), f".cache/{path} is missing: run .ci/install-clients")
    return found
