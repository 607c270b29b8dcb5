"""How the apps above hear of changes here, inside the transaction. A receiver may refuse with PortalError."""

from django.dispatch import Signal

# dates: the set of dates that are about to change.
calendar_changing = Signal()

# actor, employee, and previous: the employee as stored before, or None for a new one.
employee_saved = Signal()

# actor; changes: all who were stored before and saved together, each as they were and as they are; and added: those
# who were saved with them and are new. Nobody refuses.
employees_changed = Signal()

# moves: the transfers that are about to be made or taken back, as `transfers.Move`s. A receiver does not raise: it
# returns the refusal of each one that it refuses.
transferring = Signal()

# users: the sign-ins that were given an email address, and author: who chose it, or None if that is not known.
addresses_set = Signal()

# people: employees; first, last: dates. A receiver returns, by employee's key, the pairs of moments between which each
# is on approved leave around those dates.
finding_leave = Signal()
