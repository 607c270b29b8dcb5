"""Which employee each account of an export is. It is remembered, since either side may change a name or an ID."""

from officeportal.company.models import Employee
from officeportal.imports.batch import Who
from officeportal.imports.models import ExportAccount
from officeportal.imports.storing.context import ImportContext


class AccountLinks:
    def __init__(self, context: ImportContext) -> None:
        self._context, self._accounts = context, context.batch.accounts
        # With another name and another ID, an account has been given to someone else.
        self._links = {
            link.key: link
            for link in ExportAccount.objects.filter(source=context.batch.source)
            if (account := self._accounts.get(link.key))
            and (account.name == link.name or "" != account.code == link.code)
        }

    def is_linked(self, key: str) -> bool:
        return key in self._links

    def was_deleted(self, key: str) -> bool:
        return self.is_linked(key) and self._links[key].employee_id is None

    def employee_of(self, key: str) -> Employee | None:
        """Someone may have been stored under their account before they had an ID, or have it as their clock number."""
        people, account = self._context.people, self._accounts[key]
        linked = people.by_key.get(self._links[key].employee_id) if self.is_linked(key) else None
        holder, by_clock = people.exactly(account.code), people.exactly(key, "clock_id")
        if linked:
            # A clock number is how HR ties an account to someone else.
            return by_clock if by_clock and by_clock.name == account.name else linked
        candidates = [holder, people.exactly(key), *people.but_for_zeros(account.code or key)]
        named = next((person for person in candidates if person and person.name == account.name), None)
        renumbered = (self._context.renumbered(code, account.name) for code in (account.code, key) if code)
        return named or next(filter(None, renumbered), None) or holder or by_clock

    def store(self) -> None:
        found = ((key, self._context.found[Who(key, "account")]) for key in self._accounts)
        ExportAccount.objects.bulk_create(
            (
                ExportAccount(
                    source=self._context.batch.source,
                    key=key,
                    code=self._accounts[key].code,
                    name=self._accounts[key].name,
                    employee=person,
                )
                for key, person in found
                if isinstance(person, Employee) and len(key) <= ExportAccount.LONGEST_KEY
            ),
            update_conflicts=True,
            update_fields=["code", "name", "employee"],
            unique_fields=["source", "key"],
        )
