"""Games of Super 5: the rules, their storage, their API and their admin."""
