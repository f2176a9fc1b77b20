"""The checked series and collection, and the one set of rules that turns data into them."""
