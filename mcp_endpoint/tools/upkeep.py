"""Tools with which HR keeps people and balances up to date."""
