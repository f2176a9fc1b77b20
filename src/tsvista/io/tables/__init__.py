"""Tables from files to recordings, whether time runs down the rows or along them."""
