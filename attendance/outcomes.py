from typing import Literal

from officeportal.company.errors import PortalError

# What became of one row of a bulk write. A refused row does not stop the others.
Outcome = Literal["created", "updated", "unchanged"] | PortalError
