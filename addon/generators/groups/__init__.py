"""Settings that several generators share, each group with the work that it steers."""
