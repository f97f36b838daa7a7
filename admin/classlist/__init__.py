"""Who handed in what: bulk downloads, the roster, and the join of the two."""
