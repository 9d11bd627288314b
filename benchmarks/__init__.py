"""Speed beside the best other tool for the same job. `make bench ARGS="grid"` runs one module."""
