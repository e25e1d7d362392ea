"""Games of Super 5: the rules, their storage, and the doors that lead to them."""
