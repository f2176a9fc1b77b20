"""Series to images: Gramian angular fields, Markov transition fields and recurrence plots."""
